import { mayAddTo, type Row } from "~/access/access";
import { graphql } from "~/gql";
import type { JobFilter, JobSummaryFragment } from "~/gql/graphql";
import { formatPay, joined, labelOf } from "~/ui/format";

graphql(`
  fragment JobSummary on Job {
    id
    title
    city
    workMode
    employmentType
    salaryMin
    salaryMax
    currency
    salaryPeriod
    employer {
      id
      name
    }
    requiredSkills {
      id
      name
    }
  }
`);

graphql(`
  fragment JobDetails on Job {
    ...JobSummary
    department
    description
    requirements
    experienceMinYears
    educationMin
    expiresAt
    requiredCredentials {
      id
      name
    }
    status
    isConfidential
    updatedAt
    access {
      ...RowAccess
    }
  }
`);

export function termsOf(job: JobSummaryFragment) {
  return joined(job.city, labelOf(job.workMode), labelOf(job.employmentType));
}

export function payOf(job: JobSummaryFragment) {
  return formatPay(job, job.salaryMin, job.salaryMax);
}

/** Staff and earlier applicants read more jobs than take applications, so a list of those that do has to ask for them. */
export const openJobs: JobFilter = {
  status: ["PUBLISHED"],
  employerStatus: ["VERIFIED"],
  expired: false,
  isConfidential: false,
};

/** Whether the viewer does a recruiter's work on a job. In review or closed, all that they can do to it is return it to draft. */
export function hiresFor(job: Row) {
  return mayAddTo(job, "questions") || job.access.moves.some(({ to }) => to === "DRAFT");
}
