import { ApolloClient, ApolloLink, HttpLink } from "@apollo/client";
import { ErrorLink } from "@apollo/client/link/error";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { generatePersistedQueryIdsFromManifest } from "@apollo/persisted-query-lists";
import { OperationTypeNode } from "graphql";
import { createCache } from "./cache";
import { detailsOf } from "./errors";
import { refreshScreen } from "./refreshScreen";
import { authorization, createSocket } from "./transport";

const persistedIds = generatePersistedQueryIdsFromManifest({
  loadManifest: async () => (await import("../../persisted-query-manifest.json")).default,
});

/** Sends an operation's id from the manifest. It never falls back to the text. */
function httpLink(token: string | null) {
  return ApolloLink.from([
    new PersistedQueryLink({ ...persistedIds, retry: () => false }),
    new HttpLink({ uri: "/graphql", headers: authorization(token) }),
  ]);
}

/** A client for requests outside the page's session: it has no socket and keeps nothing. */
export function createBareClient(token: string | null) {
  return new ApolloClient({
    link: httpLink(token),
    cache: createCache(),
    defaultOptions: { query: { fetchPolicy: "no-cache" }, mutate: { fetchPolicy: "no-cache" } },
  });
}

/**
 * A client belongs to one token for life. Another person gets another client, cache and socket, so that not even a
 * late reply to the last person's request can reach them.
 */
export function createSessionClient(token: string | null, onExpired: () => void) {
  // Events are not replayed, so whatever happened before the socket opened has to be fetched.
  const resync = () => void refreshScreen(client);
  const socket = createSocket(authorization(token), {
    connected: resync,
    closed(event) {
      if (event instanceof CloseEvent && event.code === 4403) onExpired();
    },
  });
  const expiry = new ErrorLink(({ error, result }) => {
    // A bad token refuses the whole request. The same code beside `data` is about one field.
    if (token && !result?.data && detailsOf(error).code === "UNAUTHENTICATED") onExpired();
  });
  const client: ApolloClient = new ApolloClient({
    link: ApolloLink.split(
      ({ operationType }) => operationType === OperationTypeNode.SUBSCRIPTION,
      new GraphQLWsLink(socket),
      expiry.concat(httpLink(token)),
    ),
    cache: createCache(),
    // A screen shows what it last knew at once, and checks it.
    defaultOptions: { watchQuery: { fetchPolicy: "cache-and-network", nextFetchPolicy: "cache-first" } },
    // A refetch after a write must not be answered by a request from before it.
    queryDeduplication: false,
    devtools: { enabled: true },
  });
  return client;
}
