import { useEffect } from "react";
import { graphql } from "~/gql";
import type { MoreFragment } from "~/gql/graphql";
import type { Query } from "./Loaded";
import { showError } from "./showError";

graphql(`
  fragment More on PageInfo {
    hasNextPage
    endCursor
  }
`);

/** A paged query names its connection `list`, and takes `$after`. The cache joins the pages. */
export interface ListQuery<Node> extends Query<{ list?: { edges: { node: Node }[]; pageInfo: MoreFragment } | null }> {
  fetchMore: (options: { variables: { after?: string | null } }) => Promise<unknown>;
}

/** The rows so far. One that moved while the pages were being read can arrive twice, and is kept once. */
export function nodesOf<Node extends { id: string }>({ data }: ListQuery<Node>) {
  return [...new Map(data?.list?.edges.map(({ node }) => [node.id, node])).values()];
}

export function nextCursorOf({ data }: ListQuery<unknown>) {
  return data?.list?.pageInfo.hasNextPage ? data.list.pageInfo.endCursor : null;
}

/** Reads a list to its end, for a picker or a calendar, where a part would mislead. */
export function useEveryPage<Node extends { id: string }>(query: ListQuery<Node>) {
  const after = nextCursorOf(query);
  const { fetchMore } = query;
  useEffect(() => {
    if (after) fetchMore({ variables: { after } }).catch(showError);
  }, [after, fetchMore]);
  return nodesOf(query);
}
