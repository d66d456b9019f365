import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { useApolloClient } from "@apollo/client/react";
import { refreshScreen } from "./refreshScreen";

/**
 * A mutation, after which the screen is fetched again. One write often causes others on the server: an accepted offer
 * hires the applicant. A refused one often means that the screen is stale.
 */
export function useWrite<Data, Variables extends OperationVariables>(mutation: TypedDocumentNode<Data, Variables>) {
  const client = useApolloClient();
  return async (variables: Variables) => {
    try {
      return (await client.mutate<Data>({ mutation, variables })).data;
    } finally {
      await refreshScreen(client);
    }
  };
}
