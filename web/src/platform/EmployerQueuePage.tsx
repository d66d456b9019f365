import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { EmployerCard } from "~/employers/EmployerCard";
import { graphql } from "~/gql";
import type { EmployerStatus } from "~/gql/graphql";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { StatusTabs, type Tab } from "~/ui/StatusTabs";

const EmployerQueue = graphql(`
  query EmployerQueue($states: [EmployerStatus!], $after: String) {
    list: employers(filter: { status: $states }, after: $after) {
      edges {
        node {
          ...EmployerCard
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const tabs: Tab<EmployerStatus>[] = [
  { label: "Waiting", states: ["PENDING", "ENDORSED"] },
  { label: "Verified", states: ["VERIFIED"] },
  { label: "Suspended or rejected", states: ["SUSPENDED", "REJECTED"] },
  { label: "All" },
];

export function EmployerQueuePage() {
  const [tab, setTab] = useState(tabs[0]);
  const query = useQuery(EmployerQueue, { variables: { states: tab?.states } });
  return (
    <Page
      title="Employers"
      description="Ops endorse an employer, and an admin then verifies it. Only then can it publish jobs."
    >
      <StatusTabs tabs={tabs} value={tab} onChange={setTab} />
      <Paged query={query} empty="No employers here.">
        {(employer) => <EmployerCard employer={employer} to={`/employers/${employer.id}/pipeline`} />}
      </Paged>
    </Page>
  );
}
