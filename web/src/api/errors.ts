import { CombinedGraphQLErrors, ServerError, ServerParseError } from "@apollo/client";

export interface ErrorDetails {
  message: string;
  code?: string;
  /** The input field at fault, such as `salaryMin`. */
  field?: string;
}

/** The server's messages are written to be shown. Other failures get a sentence of ours. */
export function detailsOf(error: unknown): ErrorDetails {
  if (CombinedGraphQLErrors.is(error)) {
    const first = error.errors[0];
    const { code, field } = first?.extensions ?? {};
    return {
      message: sentence(first?.message ?? error.message),
      code: typeof code === "string" ? code : undefined,
      field: typeof field === "string" ? field.replace(/^input\./, "") : undefined,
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
