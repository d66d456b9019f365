import { Figures } from "~/dashboard/Figures";
import { Stat } from "~/dashboard/Stat";
import { Page } from "~/ui/Page";

export function OverviewPage() {
  return (
    <Page title="Overview" description="Hiring across every employer that you can read, and what waits for a decision.">
      <Figures
        scope={{}}
        queues={({ employers, jobs, credentials, reports }) => (
          <>
            <Stat label="Employers to verify" value={employers} to="/platform/employers" />
            <Stat label="Jobs to review" value={jobs} to="/platform/jobs" />
            <Stat label="Credentials to check" value={credentials} to="/platform/credentials" />
            <Stat label="Open reports" value={reports} to="/platform/reports" />
          </>
        )}
      />
    </Page>
  );
}
