import { createTransport, type Transport } from "@graphiql/toolkit";
import { authorization, createSocket } from "~/api/transport";

const options = { url: "/graphql", supportedMethods: ["POST" as const], enableIncrementalDelivery: false };

/** Sends each request with the token. The editor's headers win, and they reach a subscription's socket too. */
export function transportFor(token: string | null): Transport {
  return {
    ...createTransport(options),
    send(request) {
      const headers = { ...authorization(token), ...request.headers };
      return createTransport({ ...options, subscriptionClient: createSocket(headers) }).send({ ...request, headers });
    },
  };
}
