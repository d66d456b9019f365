import { InMemoryCache } from "@apollo/client";
import { relayStylePagination } from "@apollo/client/utilities";

const lists = [
  "applications",
  "candidateCredentials",
  "candidates",
  "credentialTypes",
  "employerMembers",
  "employers",
  "inquiries",
  "interviews",
  "invitations",
  "jobs",
  "notifications",
  "offers",
  "reports",
  "skills",
];

/** The options of a query whose reply must never meet the cache. */
export const uncached = { fetchPolicy: "no-cache", nextFetchPolicy: "no-cache" } as const;

export function createCache() {
  return new InMemoryCache({
    typePolicies: {
      // An employer's lists carry its id in `filter`, so two employers never share an entry.
      Query: { fields: Object.fromEntries(lists.map((list) => [list, relayStylePagination(["filter", "orderBy"])])) },
      // These have no id, and several screens select different parts of them.
      Dashboard: { merge: true },
      ReviewQueues: { merge: true },
    },
  });
}
