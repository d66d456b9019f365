import { ApolloLink } from "@apollo/client";
import { RetryLink } from "@apollo/client/link/retry";
import { OperationTypeNode } from "graphql";
import { tap } from "rxjs";
import { refusalOf } from "./errors";

// crypto.randomUUID is missing on a page that is served over plain HTTP.
function newKey() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(16)).join("-");
}

/**
 * Gives each mutation an Idempotency-Key, and sends it again if no answer comes. If that fails too, whoever repeats
 * the same action next sends the same key, so a write whose answer was lost is not made twice.
 */
export function retrying(transport: ApolloLink) {
  let unanswered: { request: string; key: string } | undefined;
  const keyed = new ApolloLink((operation, forward) => {
    const request = JSON.stringify([operation.operationName, operation.variables]);
    const sent = unanswered?.request === request ? unanswered : { request, key: newKey() };
    unanswered = sent;
    operation.setContext({ headers: { "Idempotency-Key": sent.key } });
    return forward(operation).pipe(
      tap(({ errors }) => {
        // After a timeout, the write may have been committed.
        if (unanswered === sent && !errors?.some((error) => refusalOf(error).mayRetry)) unanswered = undefined;
      }),
    );
  });
  // fetch rejects with a TypeError when it gets no answer.
  const again = new RetryLink({ attempts: { max: 3, retryIf: (error) => error instanceof TypeError } });
  return ApolloLink.split(
    ({ operationType }) => operationType === OperationTypeNode.MUTATION,
    ApolloLink.from([keyed, again, transport]),
    transport,
  );
}
