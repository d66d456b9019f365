import { graphql } from "~/gql";
import type { NoticeFragment, NotificationKind } from "~/gql/graphql";
import { applicationOf, employerOf, nameOf } from "~/inspector/rowName";
import type { Viewer } from "~/session/session";
import { joined } from "~/ui/format";

graphql(`
  fragment Notice on Notification {
    id
    kind
    text
    readAt
    createdAt
    subject {
      ...RowName
    }
  }
`);

/** What reviewers are told of, and where each waits. */
const queues: Partial<Record<NotificationKind, string>> = {
  EMPLOYER_SUBMITTED: "employers",
  EMPLOYER_ENDORSED: "employers",
  JOB_SUBMITTED: "jobs",
  CREDENTIAL_SUBMITTED: "credentials",
  REPORT_FILED: "reports",
};

function isOwn({ subject }: NoticeFragment, viewer: Viewer | null) {
  const candidate = subject && applicationOf(subject)?.candidate;
  return Boolean(candidate && candidate.id === viewer?.candidate?.id);
}

/** The screen on which this viewer deals with a notification's row. There is none once the row is gone or hidden. */
export function destinationOf(notice: NoticeFragment, viewer: Viewer | null) {
  const { kind, subject } = notice;
  if (!subject) return undefined;
  const [application, employer] = [applicationOf(subject), employerOf(subject)];
  if (queues[kind]) return `/platform/${queues[kind]}?only=${subject.id}`;
  if (application && isOwn(notice, viewer)) return `/applications?only=${application.id}`;
  if (subject.__typename === "Report") return `/reports?only=${subject.id}`;
  if (subject.__typename === "CandidateCredential") return `/credentials?only=${subject.id}`;
  if (subject.__typename === "JobInvitation") return `/jobs/${subject.opening.id}`;
  if (!employer) return undefined;
  const pages: Partial<Record<string, string>> = {
    Employer: "company",
    EmployerMember: "team",
    Inquiry: `inquiries?inquiry=${subject.id}`,
    Job: `jobs?job=${subject.id}`,
  };
  const page = application ? `pipeline?application=${application.id}` : pages[subject.__typename];
  return page && `/employers/${employer.id}/${page}`;
}

/** Whom and what a notification is about. Its text has the job's title already, and people know their own name. */
export function aboutOf(notice: NoticeFragment, viewer: Viewer | null) {
  const { subject } = notice;
  if (!subject) return "No longer available";
  const application = applicationOf(subject);
  if (!application) return nameOf(subject);
  return joined(!isOwn(notice, viewer) && application.candidate?.fullName, employerOf(subject)?.name);
}
