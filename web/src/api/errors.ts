import { CombinedGraphQLErrors, ServerError, ServerParseError } from "@apollo/client";

interface ErrorDetails {
  message: string;
  code?: string;
  /** The input field at fault, such as `salaryMin`. */
  field?: string;
  /** The message as it reads beside that field, whose name in the API means nothing to a person. */
  fieldMessage?: string;
}

/** The server's messages are written to be shown. Other failures get a sentence of ours. */
export function detailsOf(error: unknown): ErrorDetails {
  if (CombinedGraphQLErrors.is(error)) {
    const first = error.errors[0];
    const { code, field } = first?.extensions ?? {};
    const text = first?.message ?? error.message;
    return {
      message: sentence(text),
      code: typeof code === "string" ? code : undefined,
      field: typeof field === "string" ? field.replace(/^input\./, "") : undefined,
      fieldMessage: sentence(text.replace(/^\S+/, (word) => (word === field ? "This" : word))),
    };
  }
  // fetch rejects with a TypeError when it gets no answer.
  if (error instanceof TypeError || ServerError.is(error) || ServerParseError.is(error)) {
    return { message: "The server did not answer. Check your connection and try again." };
  }
  return { message: sentence(error instanceof Error ? error.message : "something went wrong") };
}

function sentence(text: string) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}
