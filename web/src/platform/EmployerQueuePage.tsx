import { useQuery } from "@apollo/client/react";
import { Anchor } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { Masked } from "~/access/Masked";
import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { EmployerStatus } from "~/gql/graphql";
import { Fact, Facts, FileLink, Prose } from "~/ui/Facts";
import { joined, labelOf } from "~/ui/format";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { RowCard } from "~/ui/RowCard";
import { StatusTabs, type Tab } from "~/ui/StatusTabs";

const EmployerQueue = graphql(`
  query EmployerQueue($states: [EmployerStatus!], $after: String) {
    list: employers(filter: { status: $states }, after: $after) {
      edges {
        node {
          id
          name
          status
          industry
          size
          city
          website
          intro
          verificationNote
          verificationDocument {
            ...FileLink
          }
          access {
            ...RowAccess
          }
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const MoveEmployer = graphql(`
  mutation MoveEmployer($id: ID!, $from: EmployerStatus!, $to: EmployerStatus!, $reason: String) {
    moveEmployer(id: $id, from: $from, to: $to, reason: $reason) {
      id
    }
  }
`);

const labels = { PENDING: "Submit", ENDORSED: "Endorse", VERIFIED: "Verify", REJECTED: "Reject", SUSPENDED: "Suspend" };

const tabs: Tab<EmployerStatus>[] = [
  { label: "Waiting", states: ["PENDING", "ENDORSED"] },
  { label: "Verified", states: ["VERIFIED"] },
  { label: "Suspended or rejected", states: ["SUSPENDED", "REJECTED"] },
  { label: "All" },
];

export function EmployerQueuePage() {
  const [tab, setTab] = useState(tabs[0]);
  const query = useQuery(EmployerQueue, { variables: { states: tab?.states } });
  const move = useWrite(MoveEmployer);
  return (
    <Page
      title="Employers"
      description="Ops endorse an employer, and an admin then verifies it. Only then can it publish jobs."
    >
      <StatusTabs tabs={tabs} value={tab} onChange={setTab} />
      <Paged query={query} empty="No employers here.">
        {(employer) => (
          <RowCard
            title={
              <Anchor component={Link} to={`/employers/${employer.id}/pipeline`} inherit c="inherit">
                {employer.name}
              </Anchor>
            }
            status={employer.status}
            subtitle={joined(
              employer.industry && labelOf(employer.industry),
              employer.size && labelOf(employer.size),
              employer.city,
            )}
            actions={
              <MoveButtons
                row={employer}
                labels={labels}
                onMove={(to, reason) => move({ id: employer.id, from: employer.status, to, reason })}
              />
            }
          >
            <Prose>{employer.intro}</Prose>
            <Facts>
              <Fact label="Website">{employer.website}</Fact>
              <Fact label="Proof">
                <Masked row={employer} field="verificationDocument">
                  {employer.verificationDocument && <FileLink file={employer.verificationDocument} />}
                </Masked>
              </Fact>
              <Fact label="Reviewer's note">
                <Masked row={employer} field="verificationNote" />
              </Fact>
            </Facts>
          </RowCard>
        )}
      </Paged>
    </Page>
  );
}
