import type { ApolloClient } from "@apollo/client";

/** Fetches every query on screen again. It never fails, since each query shows its own failure. */
export async function refreshScreen(client: ApolloClient) {
  await client.refetchQueries({ include: "active" }).catch(() => undefined);
}
