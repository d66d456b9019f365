import { useThrottledCallback } from "@mantine/hooks";
import { graphql } from "~/gql";
import { useLive } from "./useLive";

const events = {
  applications: graphql(`
    subscription ApplicationChanged($employerId: ID!) {
      changed: applicationChanged(employerId: $employerId) {
        id
      }
    }
  `),
  interviews: graphql(`
    subscription InterviewChanged($employerId: ID!) {
      changed: interviewChanged(employerId: $employerId) {
        id
      }
    }
  `),
  offers: graphql(`
    subscription OfferChanged($employerId: ID!) {
      changed: offerChanged(employerId: $employerId) {
        id
      }
    }
  `),
  notes: graphql(`
    subscription NoteChanged($employerId: ID!) {
      changed: noteChanged(employerId: $employerId) {
        id
      }
    }
  `),
  scorecards: graphql(`
    subscription ScorecardChanged($employerId: ID!) {
      changed: scorecardChanged(employerId: $employerId) {
        id
      }
    }
  `),
};

/** Fetches a query again when an employer's rows of one kind change. A burst of changes costs a fetch a second. */
export function useChanges(kind: keyof typeof events, employerId: string, query: { refetch: () => Promise<unknown> }) {
  // A failure shows where the query does.
  const refetch = useThrottledCallback(() => void query.refetch().catch(() => undefined), 1000);
  useLive<unknown, { employerId: string }>(events[kind], { employerId }, refetch);
}
