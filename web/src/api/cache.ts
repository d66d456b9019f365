import { InMemoryCache } from "@apollo/client";
import { relayStylePagination } from "@apollo/client/utilities";

const lists = [
  "apiKeys",
  "applications",
  "auditEvents",
  "candidateCredentials",
  "candidates",
  "credentialTypes",
  "employerMembers",
  "employerRevisions",
  "employers",
  "inquiries",
  "interviews",
  "invitations",
  "jobRevisions",
  "jobs",
  "notes",
  "notifications",
  "offers",
  "readEvents",
  "reports",
  "skills",
  "users",
  "webhooks",
];

// A fragment on the interface applies only to the types that the cache knows to implement it.
const nodes = [
  "ApiKey",
  "Application",
  "AuditEvent",
  "Candidate",
  "CandidateCredential",
  "CredentialType",
  "CriterionRating",
  "Employer",
  "EmployerMember",
  "EmployerRevision",
  "Inquiry",
  "InquiryAnswer",
  "Interview",
  "Invitation",
  "Job",
  "JobInvitation",
  "JobMember",
  "JobRevision",
  "Note",
  "Notification",
  "Offer",
  "ReadEvent",
  "Report",
  "Scorecard",
  "ScreeningAnswer",
  "ScreeningQuestion",
  "Skill",
  "StageChange",
  "User",
  "Webhook",
];

/** The options of a query whose reply must never meet the cache. */
export const uncached = { fetchPolicy: "no-cache", nextFetchPolicy: "no-cache" } as const;

export function createCache() {
  return new InMemoryCache({
    possibleTypes: { Node: nodes },
    typePolicies: {
      Query: {
        fields: {
          ...Object.fromEntries(lists.map((list) => [list, relayStylePagination(["filter", "orderBy"])])),
          webhookDeliveries: relayStylePagination(["webhookId", "status"]),
        },
      },
      // These have no id, and several screens select different parts of them.
      Dashboard: { merge: true },
      ReviewQueues: { merge: true },
    },
  });
}
