import { useState } from "react";
import { JobSelect } from "~/jobs/JobSelect";
import { useEmployer } from "~/shell/Workspace";
import { Page } from "~/ui/Page";
import { Figures } from "./Figures";
import { Stat } from "./Stat";

export function DashboardPage() {
  const employer = useEmployer();
  const [jobId, setJobId] = useState<string>();
  const reads = (type: string) => employer.readableTypes.includes(type);
  return (
    <Page title="Dashboard" description={`Hiring at ${employer.name}.`} actions={<JobSelect onChange={setJobId} />}>
      <Figures
        scope={{ employerId: employer.id, jobId }}
        queues={({ offers, inquiries, jobs }) => (
          <>
            {reads("Offer") && <Stat label="Offers to approve" value={offers} to="../offers" />}
            {reads("Inquiry") && <Stat label="New inquiries" value={inquiries} to="../inquiries" />}
            <Stat label="Jobs in review" value={jobs} to="../jobs" />
          </>
        )}
      />
    </Page>
  );
}
