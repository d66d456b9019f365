import { useQuery } from "@apollo/client/react";
import { Button, Group } from "@mantine/core";
import { Link } from "react-router";
import { mayAddTo } from "~/access/access";
import { graphql } from "~/gql";
import type { JobStatus } from "~/gql/graphql";
import { ExportButton } from "~/sheets/ExportButton";
import { useEmployer } from "~/shell/Workspace";
import { AddApplicant } from "~/sourcing/AddApplicant";
import { useParam, useSearch, useTab } from "~/ui/address";
import { DialogButton } from "~/ui/DialogButton";
import { SearchInput } from "~/ui/fields";
import { counted } from "~/ui/format";
import { OnlyOne } from "~/ui/Notice";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { StatusTabs, type Tab } from "~/ui/StatusTabs";
import { JobForm } from "./JobForm";
import { JobSetup } from "./JobSetup";
import { PostingCard } from "./PostingCard";

const Postings = graphql(`
  query Postings($filter: JobFilter!, $after: String) {
    list: jobs(filter: $filter, after: $after) {
      edges {
        node {
          ...Posting
          applications {
            totalCount
          }
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const tabs: Tab<JobStatus>[] = [
  { label: "All" },
  { label: "Drafts", states: ["DRAFT", "REJECTED"] },
  { label: "In review", states: ["PENDING_REVIEW"] },
  { label: "Published", states: ["PUBLISHED"] },
  { label: "Paused or closed", states: ["PAUSED", "CLOSED"] },
];

export function PostingsPage() {
  const employer = useEmployer();
  const [tab, setTab] = useTab(tabs);
  const [search, setSearch] = useSearch();
  const [only] = useParam("job");
  const filter = { employerId: employer.id, ...(only ? { ids: [only] } : { status: tab?.states, search }) };
  const query = useQuery(Postings, { variables: { filter } });
  return (
    <Page
      title="Jobs"
      description={
        employer.status === "VERIFIED"
          ? "A job reaches the board once the platform has reviewed it."
          : "Only a verified employer can submit its drafts for review. See Company for where this one stands."
      }
      actions={
        <>
          <ExportButton list="jobs" filter={filter} />
          <DialogButton label="New job" variant="filled" size="sm" hidden={!mayAddTo(employer, "jobs")}>
            {(close) => <JobForm employerId={employer.id} onDone={close} />}
          </DialogButton>
        </>
      }
    >
      {only ? (
        <OnlyOne param="job" noun="job" />
      ) : (
        <Group gap="xs">
          <StatusTabs tabs={tabs} value={tab} onChange={setTab} />
          <SearchInput label="Search jobs" value={search} onSearch={setSearch} />
        </Group>
      )}
      <Paged query={query} empty={search ? "No job matches." : "No jobs here."}>
        {(job) => (
          <PostingCard
            job={job}
            actions={
              <>
                {job.applications.totalCount > 0 && (
                  <Button component={Link} to={`../pipeline?job=${job.id}`} size="xs" variant="subtle">
                    {counted(job.applications.totalCount, "application")}
                  </Button>
                )}
                {only ? (
                  <AddApplicant jobs={[job]} />
                ) : (
                  <Button component={Link} to={`?job=${job.id}`} size="xs" variant="default" data-action>
                    Team and questions
                  </Button>
                )}
              </>
            }
          />
        )}
      </Paged>
      {only && query.data?.list?.edges.length === 1 && <JobSetup key={only} id={only} />}
    </Page>
  );
}
