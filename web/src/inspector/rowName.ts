import { graphql } from "~/gql";
import type { RowNameFragment } from "~/gql/graphql";
import { formatDateTime, joined, labelOf } from "~/ui/format";
import { nameOfType } from "~/api/words";

graphql(`
  fragment ApplicationName on Application {
    id
    candidate {
      id
      fullName
    }
    job {
      id
      title
    }
  }
`);

graphql(`
  fragment JobName on Job {
    id
    title
    employer {
      id
      name
    }
  }
`);

graphql(`
  fragment InterviewName on Interview {
    id
    round
    under: application {
      ...ApplicationName
      employer {
        id
        name
      }
    }
  }
`);

// Fields that share a name must share a type, even across these fragments, so some have aliases.
graphql(`
  fragment RowName on Node {
    __typename
    id
    ... on Webhook {
      url
    }
    ... on ApiKey {
      name
    }
    ... on Application {
      ...ApplicationName
      employer {
        id
        name
      }
    }
    ... on AuditEvent {
      action
      subjectType
      createdAt
      employer {
        id
        name
      }
    }
    ... on Candidate {
      fullName
      currentTitle
    }
    ... on CandidateCredential {
      holder: candidate {
        id
        fullName
      }
      credentialType {
        id
        name
      }
    }
    ... on CredentialType {
      name
    }
    ... on Employer {
      name
    }
    ... on EmployerMember {
      user {
        id
        name
      }
      team: employer {
        id
        name
      }
    }
    ... on EmployerRevision {
      proposed: name
      team: employer {
        id
        name
      }
      createdAt
    }
    ... on JobRevision {
      proposed: title
      createdAt
      revised: job {
        id
        employer {
          id
          name
        }
      }
    }
    ... on Inquiry {
      sender: fullName
      job {
        id
        title
      }
      employer {
        id
        name
      }
    }
    ...InterviewName
    ... on Invitation {
      invited: email
      employer {
        id
        name
      }
    }
    ... on Job {
      title
      employer {
        id
        name
      }
    }
    ... on JobInvitation {
      invitee: candidate {
        id
        fullName
      }
      opening: job {
        ...JobName
      }
    }
    ... on JobMember {
      user {
        id
        name
      }
      opening: job {
        ...JobName
      }
    }
    ... on ScreeningQuestion {
      asked: text
      opening: job {
        ...JobName
      }
    }
    ... on ScreeningAnswer {
      asked: questionText
      under: application {
        ...ApplicationName
        employer {
          id
          name
        }
      }
    }
    ... on InquiryAnswer {
      asked: questionText
      inquiry {
        id
        fullName
      }
    }
    ... on Note {
      createdAt
      under: application {
        ...ApplicationName
        employer {
          id
          name
        }
      }
    }
    ... on Scorecard {
      author {
        id
        name
      }
      interview {
        ...InterviewName
      }
    }
    ... on CriterionRating {
      criterion
      scorecard {
        id
        interview {
          ...InterviewName
        }
      }
    }
    ... on Offer {
      application {
        ...ApplicationName
      }
      employer {
        id
        name
      }
    }
    ... on Report {
      complaint: subject
    }
    ... on Skill {
      name
    }
    ... on StageChange {
      to
      under: application {
        ...ApplicationName
        employer {
          id
          name
        }
      }
    }
    ... on User {
      name
      email
    }
  }
`);

/** The application that a row is part of through `under`, which a scorecard and its ratings have by their interview. */
function underOf(row: RowNameFragment) {
  if ("scorecard" in row) return row.scorecard.interview.under;
  if ("interview" in row) return row.interview.under;
  return "under" in row ? row.under : undefined;
}

/** The employer that a row belongs to, if it has one that the viewer reads. */
export function employerOf(row: RowNameFragment) {
  if (row.__typename === "Employer") return row;
  if ("opening" in row) return row.opening.employer;
  if ("revised" in row) return row.revised.employer;
  if ("team" in row) return row.team;
  return "employer" in row ? row.employer : underOf(row)?.employer;
}

/** The application that a row is, or is part of. */
export function applicationOf(row: RowNameFragment) {
  if (row.__typename === "Application") return row;
  return "application" in row ? row.application : underOf(row);
}

function ownWords(row: RowNameFragment) {
  switch (row.__typename) {
    case "AuditEvent":
      return joined(`${labelOf(row.action)} ${nameOfType(row.subjectType)}`, formatDateTime(row.createdAt));
    case "Candidate":
      return joined(row.fullName ?? "Anonymous profile", row.currentTitle);
    case "CandidateCredential":
      return joined(row.credentialType?.name, row.holder.fullName);
    case "ApiKey":
    case "CredentialType":
    case "Skill":
      return row.name;
    case "Webhook":
      return row.url;
    case "EmployerMember":
      return row.user?.name;
    case "EmployerRevision":
    case "JobRevision":
      return `Change to ${row.proposed}, ${formatDateTime(row.createdAt)}`;
    case "Inquiry":
      return joined(row.sender, row.job?.title);
    case "Interview":
      return `Round ${row.round}`;
    case "Invitation":
      return row.invited;
    case "Job":
      return row.title;
    case "JobInvitation":
      return joined(row.invitee?.fullName, row.opening.title);
    case "JobMember":
      return joined(row.user?.name, row.opening.title);
    case "ScreeningQuestion":
      return joined(row.asked, row.opening.title);
    case "ScreeningAnswer":
      return row.asked;
    case "InquiryAnswer":
      return joined(row.inquiry.fullName, row.asked);
    case "Note":
      return formatDateTime(row.createdAt);
    case "Scorecard":
      return joined(`Round ${row.interview.round}`, row.author?.name);
    case "CriterionRating":
      return row.criterion;
    case "Report":
      return row.complaint;
    case "StageChange":
      return labelOf(row.to);
    case "User":
      return joined(row.name, row.email);
    default:
      return undefined;
  }
}

/** A row of any type, as a person would tell it from the others. */
export function nameOf(row: RowNameFragment) {
  const application = applicationOf(row);
  return joined(application?.candidate?.fullName, application?.job?.title, ownWords(row), employerOf(row)?.name);
}
