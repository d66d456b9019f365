import type { TypedDocumentNode } from "@apollo/client";
import { graphql } from "~/gql";
import type { RowNameFragment } from "~/gql/graphql";

export type Finder = TypedDocumentNode<
  { list?: { nodes: RowNameFragment[] } | null },
  { filter?: { search?: string; ids?: string[]; email?: string } }
>;

/** How to look up the rows of each type that can be explained. A safelist admits no query that is put together at run time. */
export const finders = {
  Application: graphql(`
    query FindApplication($filter: ApplicationFilter) {
      list: applications(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  AuditEvent: graphql(`
    query FindAuditEvent($filter: AuditEventFilter) {
      list: auditEvents(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  Candidate: graphql(`
    query FindCandidate($filter: CandidateFilter) {
      list: candidates(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  CandidateCredential: graphql(`
    query FindCandidateCredential($filter: CandidateCredentialFilter) {
      list: candidateCredentials(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  CredentialType: graphql(`
    query FindCredentialType($filter: CredentialTypeFilter) {
      list: credentialTypes(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  Employer: graphql(`
    query FindEmployer($filter: EmployerFilter) {
      list: employers(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  EmployerMember: graphql(`
    query FindEmployerMember($filter: EmployerMemberFilter) {
      list: employerMembers(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  EmployerRevision: graphql(`
    query FindEmployerRevision($filter: EmployerRevisionFilter) {
      list: employerRevisions(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  Inquiry: graphql(`
    query FindInquiry($filter: InquiryFilter) {
      list: inquiries(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  InquiryAnswer: graphql(`
    query FindInquiryAnswer($filter: InquiryAnswerFilter) {
      list: inquiryAnswers(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  Interview: graphql(`
    query FindInterview($filter: InterviewFilter) {
      list: interviews(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  Invitation: graphql(`
    query FindInvitation($filter: InvitationFilter) {
      list: invitations(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  Job: graphql(`
    query FindJob($filter: JobFilter) {
      list: jobs(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  JobInvitation: graphql(`
    query FindJobInvitation($filter: JobInvitationFilter) {
      list: jobInvitations(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  JobMember: graphql(`
    query FindJobMember($filter: JobMemberFilter) {
      list: jobMembers(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  JobRevision: graphql(`
    query FindJobRevision($filter: JobRevisionFilter) {
      list: jobRevisions(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  Note: graphql(`
    query FindNote($filter: NoteFilter) {
      list: notes(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  Offer: graphql(`
    query FindOffer($filter: OfferFilter) {
      list: offers(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  Report: graphql(`
    query FindReport($filter: ReportFilter) {
      list: reports(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  Scorecard: graphql(`
    query FindScorecard($filter: ScorecardFilter) {
      list: scorecards(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  ScreeningAnswer: graphql(`
    query FindScreeningAnswer($filter: ScreeningAnswerFilter) {
      list: screeningAnswers(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  ScreeningQuestion: graphql(`
    query FindScreeningQuestion($filter: ScreeningQuestionFilter) {
      list: screeningQuestions(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  Skill: graphql(`
    query FindSkill($filter: SkillFilter) {
      list: skills(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  StageChange: graphql(`
    query FindStageChange($filter: StageChangeFilter) {
      list: stageChanges(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
  User: graphql(`
    query FindUser($filter: UserFilter) {
      list: users(filter: $filter, first: 20) {
        nodes {
          ...RowName
        }
      }
    }
  `),
} satisfies Record<string, Finder>;
