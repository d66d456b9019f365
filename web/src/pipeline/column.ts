import type { ApolloCache } from "@apollo/client";
import { graphql } from "~/gql";
import { type PipelineCardFragment, Stage } from "~/gql/graphql";

/** Which applications a board shows. */
export type Scope = { employerId: string; jobId?: string };

export const stages = Object.values(Stage);

export const PipelineColumn = graphql(`
  query PipelineColumn($employerId: ID!, $jobId: ID, $stage: Stage!, $after: String) {
    list: applications(
      filter: { employerId: $employerId, jobId: $jobId, stage: [$stage] }
      orderBy: { field: LAST_ACTIVITY_AT, direction: DESC }
      after: $after
    ) {
      edges {
        node {
          ...PipelineCard
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

/**
 * Puts a card in its stage's column and takes it out of the others; without a card, out of all of them.
 * Fetching the columns again would also work, but would drop the pages that the viewer has opened.
 */
export function placeCard(cache: ApolloCache, scope: Scope, id: string, card?: PipelineCardFragment | null) {
  for (const stage of stages) {
    cache.updateQuery({ query: PipelineColumn, variables: { ...scope, stage } }, (data) => {
      if (!data?.list) return undefined;
      const edges = data.list.edges.filter(({ node }) => node.id !== id);
      if (card?.stage === stage) edges.push({ __typename: "ApplicationEdge", node: card });
      edges.sort((a, b) => Date.parse(b.node.lastActivityAt) - Date.parse(a.node.lastActivityAt));
      return { list: { ...data.list, edges } };
    });
  }
}
