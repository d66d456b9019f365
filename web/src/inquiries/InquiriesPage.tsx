import { useQuery } from "@apollo/client/react";
import { Button } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { Masked } from "~/access/Masked";
import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { ApplicationPanel, panelLink } from "~/applications/ApplicationPanel";
import { graphql } from "~/gql";
import type { InquiryStatus } from "~/gql/graphql";
import { useEmployer } from "~/shell/Workspace";
import { Fact, Facts, FileLink, Prose } from "~/ui/Facts";
import { ago, joined } from "~/ui/format";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { RowCard } from "~/ui/RowCard";
import { StatusTabs, type Tab } from "~/ui/StatusTabs";

const Inquiries = graphql(`
  query Inquiries($employerId: ID!, $states: [InquiryStatus!], $after: String) {
    list: inquiries(filter: { employerId: $employerId, status: $states }, after: $after) {
      edges {
        node {
          id
          fullName
          email
          phone
          coverLetter
          status
          createdAt
          resume {
            ...FileLink
          }
          job {
            id
            title
          }
          application {
            id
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

const MoveInquiry = graphql(`
  mutation MoveInquiry($id: ID!, $from: InquiryStatus!, $to: InquiryStatus!) {
    moveInquiry(id: $id, from: $from, to: $to) {
      id
    }
  }
`);

const labels = { CONVERTED: "Add to pipeline", NEW: "Reopen", REJECTED: "Reject", SPAM: "Spam" };

const tabs: Tab<InquiryStatus>[] = [
  { label: "All" },
  { label: "New", states: ["NEW"] },
  { label: "Converted", states: ["CONVERTED"] },
  { label: "Set aside", states: ["REJECTED", "SPAM"] },
];

export function InquiriesPage() {
  const [tab, setTab] = useState(tabs[0]);
  const query = useQuery(Inquiries, { variables: { employerId: useEmployer().id, states: tab?.states } });
  const move = useWrite(MoveInquiry);
  return (
    <Page
      title="Inquiries"
      description="Applications from people with no account. They wait here until you add them to the pipeline."
    >
      <StatusTabs tabs={tabs} value={tab} onChange={setTab} />
      <Paged query={query} empty="No inquiries here.">
        {(inquiry) => (
          <RowCard
            title={inquiry.fullName}
            status={inquiry.status}
            subtitle={joined(inquiry.job?.title, ago(inquiry.createdAt))}
            actions={
              <>
                <MoveButtons
                  row={inquiry}
                  labels={labels}
                  onMove={(to) => move({ id: inquiry.id, from: inquiry.status, to })}
                />
                {inquiry.application && (
                  <Button component={Link} to={panelLink(inquiry.application.id)} size="xs" variant="default">
                    Open application
                  </Button>
                )}
              </>
            }
          >
            <Facts>
              <Fact label="Email">
                <Masked row={inquiry} field="email" />
              </Fact>
              <Fact label="Phone">
                <Masked row={inquiry} field="phone" />
              </Fact>
              <Fact label="Résumé">{inquiry.resume && <FileLink file={inquiry.resume} />}</Fact>
            </Facts>
            <Prose>{inquiry.coverLetter}</Prose>
          </RowCard>
        )}
      </Paged>
      <ApplicationPanel />
    </Page>
  );
}
