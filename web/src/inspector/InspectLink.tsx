import { ActionIcon } from "@mantine/core";
import { ScanEye } from "lucide-react";
import { Link } from "react-router";
import { nameOfType } from "~/api/words";
import { useSession } from "~/session/session";
import { inspectorLinkFor } from "~/shell/sections";
import { useEmployerIfAny } from "~/shell/Workspace";

/** Leads from a row to the inspector, for those who may use it: the platform's admins, and an employer's on its own pages. */
export function InspectLink({ type, id }: { type: string; id: string }) {
  const employer = useEmployerIfAny();
  const own = employer?.pages.includes("inspector") ? `/employers/${employer.id}/inspector` : undefined;
  const pathname = inspectorLinkFor(useSession().viewer)?.to ?? own;
  if (!pathname) return null;
  const label = `Inspect access to this ${nameOfType(type)}`;
  return (
    <ActionIcon
      component={Link}
      to={{ pathname, search: new URLSearchParams({ type, id }).toString() }}
      variant="subtle"
      color="gray.7"
      size={30}
      title={label}
      aria-label={label}
    >
      <ScanEye size={16} />
    </ActionIcon>
  );
}
