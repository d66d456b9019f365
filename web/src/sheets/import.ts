import { graphql } from "~/gql";
import type { ImportSummaryFragment } from "~/gql/graphql";

graphql(`
  fragment ImportSummary on Import {
    id
    kind
    fileName
    createdAt
    status
    rows
    created
    unchanged
    refused
  }
`);

export function isRunning({ status }: ImportSummaryFragment) {
  return status === "CHECKING" || status === "IMPORTING";
}

export function isWaiting({ status }: ImportSummaryFragment) {
  return status === "READY" || status === "CHECKED";
}

/** The counts so far, in a sentence. */
export function outcomeOf({ status, created, unchanged, refused }: ImportSummaryFragment) {
  const [added, there, bad] = [created, unchanged, refused].map((count) => count.toLocaleString());
  if (status === "READY") return "Not checked yet.";
  const verb = status === "CHECKING" || status === "CHECKED" ? "to add" : "added";
  return `${added} ${verb}, ${there} there already, ${bad} refused.`;
}
