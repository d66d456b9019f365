import type { GraphQLFormattedError } from "graphql";
import { useParams } from "react-router";
import { FieldError, refusalOf } from "~/api/errors";
import { headersOf } from "~/api/transport";
import { useSession } from "~/session/session";

/** A file's times that name no zone are the viewer's, on the way in and on the way out. */
export const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Calls a route beside /graphql as the page's queries do. With a body it posts. A refusal is thrown. */
export function useRoute() {
  const headers = headersOf(useSession().token, useParams().employerId);
  return async (path: string, parameters: Record<string, string>, body?: File) => {
    const init = body ? { method: "POST", headers, body } : { headers };
    const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, init);
    if (response.ok) return response;
    const reply = (await response.json().catch(() => ({}))) as { errors?: GraphQLFormattedError[] };
    if (!reply.errors?.[0]) throw new Error("The server could not answer just now. Try again in a moment.");
    const { field = "file", message } = refusalOf(reply.errors[0]);
    throw new FieldError(field, message);
  };
}
