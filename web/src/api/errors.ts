import { CombinedGraphQLErrors, ServerError, ServerParseError } from "@apollo/client";
import type { GraphQLFormattedError } from "graphql";
import { capitalised } from "~/ui/format";
import { inPlainWords, nameOfField } from "./words";

interface ErrorDetails {
  /** What went wrong and what to do next, in the user's words. */
  message: string;
  code?: string;
  /** For a conflict, which kind: `STALE`, `DUPLICATE` and so on. */
  reason?: string;
  /** The input field at fault, such as `salaryMin`. */
  field?: string;
  /** Where that field is in the arguments, such as `input.answers.1.text`. */
  path?: string;
  /** The message as it reads beside that field. */
  fieldMessage?: string;
  /** Whether the same request could succeed later. */
  mayRetry?: boolean;
}

/** The app's own refusal of a value, which a form shows beside the field just like the server's. */
export class FieldError extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

const passing = ["RATE_LIMITED", "TIMEOUT", "UNAVAILABLE", "INTERNAL_SERVER_ERROR"];

export function detailsOf(error: unknown): ErrorDetails {
  if (CombinedGraphQLErrors.is(error) && error.errors[0]) return refusalOf(error.errors[0]);
  if (error instanceof FieldError) return { message: error.message, field: error.field, fieldMessage: error.message };
  // fetch rejects with a TypeError when it gets no answer.
  if (error instanceof TypeError || ServerError.is(error) || ServerParseError.is(error)) {
    return { message: "The server did not answer. Check your connection and try again.", mayRetry: true };
  }
  return { message: sentence(error instanceof Error ? error.message : "something went wrong"), mayRetry: true };
}

/** One entry of a reply's `errors`. Uploads and downloads are refused in the same shape. */
export function refusalOf({ message: text, extensions = {} }: GraphQLFormattedError): ErrorDetails {
  const [code, reason, path] = [extensions.code, extensions.reason, extensions.field].map((value) =>
    typeof value === "string" ? value : undefined,
  );
  // A path such as `input.skillIds.2` is about the last field that it names.
  const field =
    path?.split(/[.[\]]/).findLast((part) => /^\D/.test(part)) ??
    (reason === "DUPLICATE" ? /has the same (\w+)$/.exec(text)?.[1] : undefined);
  const details = { code, reason, field, path, mayRetry: passing.includes(code ?? "") };
  const ours = ownWording(text, code, reason, extensions.retryAfter);
  if (ours || !path || !field || !text.startsWith(`${path} `)) {
    const message = ours ?? sentence(inPlainWords(text));
    return { ...details, message, fieldMessage: message };
  }
  const problem = inPlainWords(text.slice(path.length));
  return {
    ...details,
    message: sentence(`the ${nameOfField(field)}${problem}`),
    fieldMessage: sentence(`this${problem}`),
  };
}

/** The refusals whose own words would help only a developer. */
function ownWording(text: string, code = "", reason?: string, retryAfter?: unknown) {
  if (reason === "STALE") return "This has changed since you saw it, so nothing was done. Look at it again first.";
  if (code === "RATE_LIMITED" && typeof retryAfter === "number") {
    const wait =
      retryAfter > 90 ? `${Math.ceil(retryAfter / 60)} minutes` : retryAfter > 10 ? "a minute or so" : "a moment";
    return `That was too much at once. Try again in ${wait}.`;
  }
  if (["TIMEOUT", "UNAVAILABLE", "INTERNAL_SERVER_ERROR"].includes(code)) {
    return "The server could not answer just now. Try again in a moment.";
  }
  if (/^(PERSISTED_QUERY|GRAPHQL_|QUERY_NOT_IN)/.test(code)) return "The app has been updated. Reload the page.";
  if (text.includes("X-Employer-Id")) return "There is no such employer, or none that you may see.";
  if (text.includes("must be a UUID")) return "This link is incomplete. Check that all of it was copied.";
  return undefined;
}

function sentence(text: string) {
  return capitalised(text) + (/[.?!]$/.test(text) ? "" : ".");
}
