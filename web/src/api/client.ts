import { ApolloClient, ApolloLink, HttpLink } from "@apollo/client";
import { ErrorLink } from "@apollo/client/link/error";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { generatePersistedQueryIdsFromManifest } from "@apollo/persisted-query-lists";
import { OperationTypeNode } from "graphql";
import type { Client } from "graphql-ws";
import { createCache } from "./cache";
import { detailsOf } from "./errors";
import { keepPages } from "./keepPages";
import { refetchAll, refreshScreen } from "./refreshScreen";
import { retrying } from "./retry";
import { headersOf, createSocket } from "./transport";

const persistedIds = generatePersistedQueryIdsFromManifest({
  loadManifest: async () => (await import("../../persisted-query-manifest.json")).default,
});

/** Sends an operation's id from the manifest. It never falls back to the text. */
function byId(transport: ApolloLink) {
  return ApolloLink.from([new PersistedQueryLink({ ...persistedIds, retry: () => false }), transport]);
}

function httpLink(headers: Record<string, string>) {
  return retrying(byId(new HttpLink({ uri: "/graphql", headers })));
}

/** GraphQLWsLink always adds the text, and the protocol demands a string in its place. */
function socketLink(socket: Client) {
  const subscribe: Client["subscribe"] = (payload, sink) => socket.subscribe({ ...payload, query: "" }, sink);
  return byId(new GraphQLWsLink({ ...socket, subscribe }));
}

/** A client for requests outside the page's session: it has no socket and keeps nothing. */
export function createBareClient(token: string | null) {
  return new ApolloClient({
    link: httpLink(headersOf(token)),
    cache: createCache(),
    defaultOptions: { query: { fetchPolicy: "no-cache" }, mutate: { fetchPolicy: "no-cache" } },
  });
}

/**
 * A client belongs to one token, and to at most one employer, for life. Another person or employer gets another client,
 * cache and socket, so that not even a late reply to an earlier request can reach them.
 */
export function createSessionClient(token: string | null, onExpired: () => void, employerId?: string) {
  const headers = headersOf(token, employerId);
  // Events are not replayed, so whatever happened before the socket opened has to be fetched.
  const socket = createSocket(headers, {
    connected: (_socket, _payload, wasRetry) => void (wasRetry ? refreshScreen(client) : refetchAll(client)),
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
      socketLink(socket),
      ApolloLink.from([keepPages, expiry, httpLink(headers)]),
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
