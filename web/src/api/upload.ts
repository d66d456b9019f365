import { useSession } from "~/session/session";
import { authorization } from "./transport";

/** Stores a file, if one was chosen, and returns the id that inputs such as `resumeId` take. */
export function useUpload() {
  const { token } = useSession();
  return async (file: File | null) => {
    if (!file) return undefined;
    const response = await fetch(`/files?name=${encodeURIComponent(file.name)}`, {
      method: "POST",
      headers: { "Content-Type": file.type || "application/octet-stream", ...authorization(token) },
      body: file,
    });
    const reply = (await response.json().catch(() => ({}))) as { id?: string; errors?: { message: string }[] };
    if (!reply.id) throw new Error(reply.errors?.[0]?.message ?? `The upload failed with status ${response.status}.`);
    return reply.id;
  };
}
