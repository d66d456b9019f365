import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { graphql } from "~/gql";
import type { JobStatus } from "~/gql/graphql";
import { payOf, termsOf } from "~/jobs/job";
import { JobMoves } from "~/jobs/JobMoves";
import { JobText } from "~/jobs/JobText";
import { DialogButton } from "~/ui/DialogButton";
import { joined } from "~/ui/format";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { RowCard } from "~/ui/RowCard";
import { StatusTabs, type Tab } from "~/ui/StatusTabs";

const JobQueue = graphql(`
  query JobQueue($states: [JobStatus!], $after: String) {
    list: jobs(filter: { status: $states }, orderBy: { field: UPDATED_AT }, after: $after) {
      edges {
        node {
          ...JobDetails
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const tabs: Tab<JobStatus>[] = [
  { label: "Waiting", states: ["PENDING_REVIEW"] },
  { label: "Published", states: ["PUBLISHED"] },
  { label: "Rejected", states: ["REJECTED"] },
  { label: "All" },
];

export function JobQueuePage() {
  const [tab, setTab] = useState(tabs[0]);
  const query = useQuery(JobQueue, { variables: { states: tab?.states } });
  return (
    <Page
      title="Job reviews"
      description="Every job is read before it reaches the board. The longest wait comes first."
    >
      <StatusTabs tabs={tabs} value={tab} onChange={setTab} />
      <Paged query={query} empty="No jobs here.">
        {(job) => (
          <RowCard
            title={job.title}
            status={job.status}
            subtitle={joined(job.employer?.name, termsOf(job), payOf(job))}
            actions={
              <>
                <DialogButton label="Read" title={job.title}>
                  {() => <JobText job={job} />}
                </DialogButton>
                <JobMoves job={job} />
              </>
            }
          />
        )}
      </Paged>
    </Page>
  );
}
