import { Outlet, useMatch } from "react-router";
import { useSession } from "~/session/session";
import { inspectorLinkFor, platformLinksFor } from "~/shell/sections";
import { Closed } from "~/ui/Loaded";
import { Page } from "~/ui/Page";

/** The server would answer anyone with their own rows, which on these pages would look like empty queues. */
export function PlatformOnly() {
  const { viewer } = useSession();
  const forAdmins = ["inspector", "erasure"].includes(useMatch("/platform/:page")?.params.page ?? "");
  if (forAdmins ? inspectorLinkFor(viewer) : platformLinksFor(viewer).length > 0) return <Outlet />;
  return (
    <Page title="Platform">
      <Closed>This page is for the platform's {forAdmins ? "admins" : "staff"}.</Closed>
    </Page>
  );
}
