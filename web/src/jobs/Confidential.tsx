import { Badge } from "@mantine/core";
import { Lock } from "lucide-react";

export const whoSeesIt =
  "A confidential job is never on the job board. In the company, only admins and its hiring team see it.";

/** Marks a confidential job, and what lies beneath one. */
export function Confidential({ of }: { of?: { isConfidential: boolean } | null }) {
  if (!of?.isConfidential) return null;
  return (
    <Badge color="grape" leftSection={<Lock size={10} />} title={whoSeesIt} flex="none">
      Confidential
    </Badge>
  );
}
