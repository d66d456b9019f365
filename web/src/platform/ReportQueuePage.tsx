import { useQuery } from "@apollo/client/react";
import { Anchor } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { Masked } from "~/access/Masked";
import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { ApplicationPanel, panelLink } from "~/applications/ApplicationPanel";
import { graphql } from "~/gql";
import type { ReportStatus, ReportTarget } from "~/gql/graphql";
import { CandidateProfile } from "~/talent/CandidateProfile";
import { DialogButton } from "~/ui/DialogButton";
import { Fact, Facts, Prose } from "~/ui/Facts";
import { ago, joined, labelOf } from "~/ui/format";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { RowCard } from "~/ui/RowCard";
import { StatusTabs, type Tab } from "~/ui/StatusTabs";

const ReportQueue = graphql(`
  query ReportQueue($states: [ReportStatus!], $after: String) {
    list: reports(filter: { status: $states }, after: $after) {
      edges {
        node {
          id
          subject
          description
          reason
          targetType
          targetId
          status
          resolution
          createdAt
          reporter {
            id
            name
          }
          handledBy {
            id
            name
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

const MoveReport = graphql(`
  mutation MoveReport($id: ID!, $from: ReportStatus!, $to: ReportStatus!, $reason: String) {
    moveReport(id: $id, from: $from, to: $to, reason: $reason) {
      id
    }
  }
`);

const labels = { INVESTIGATING: "Investigate", RESOLVED: "Resolve", DISMISSED: "Dismiss" };

const tabs: Tab<ReportStatus>[] = [
  { label: "Open", states: ["NEW", "INVESTIGATING"] },
  { label: "Closed", states: ["RESOLVED", "DISMISSED"] },
];

function Target({ type, id }: { type: ReportTarget; id: string }) {
  if (type === "CANDIDATE") {
    return (
      <DialogButton label="Open the profile" title="Profile" variant="transparent" size="compact-sm" p={0} fw={400}>
        {() => <CandidateProfile id={id} />}
      </DialogButton>
    );
  }
  const to = { JOB: `/jobs/${id}`, EMPLOYER: `/employers/${id}/jobs`, APPLICATION: panelLink(id) }[type];
  return (
    <Anchor component={Link} to={to} inherit>
      Open the {type.toLowerCase()}
    </Anchor>
  );
}

export function ReportQueuePage() {
  const [tab, setTab] = useState(tabs[0]);
  const query = useQuery(ReportQueue, { variables: { states: tab?.states } });
  const move = useWrite(MoveReport);
  return (
    <Page title="Reports" description="Complaints about jobs, employers and people.">
      <StatusTabs tabs={tabs} value={tab} onChange={setTab} />
      <Paged query={query} empty="No reports here.">
        {(report) => (
          <RowCard
            title={report.subject}
            status={report.status}
            subtitle={joined(report.reason && labelOf(report.reason), report.reporter?.name, ago(report.createdAt))}
            actions={
              <MoveButtons
                row={report}
                name={report.subject}
                labels={labels}
                withReason={["RESOLVED", "DISMISSED"]}
                onMove={(to, reason) => move({ id: report.id, from: report.status, to, reason })}
              />
            }
          >
            <Prose>{report.description}</Prose>
            <Facts>
              <Fact label="About">
                <Target type={report.targetType} id={report.targetId} />
              </Fact>
              <Fact label="Handled by">
                <Masked row={report} field="handledBy">
                  {report.handledBy?.name}
                </Masked>
              </Fact>
              {report.resolution && <Fact label="Decision">{report.resolution}</Fact>}
            </Facts>
          </RowCard>
        )}
      </Paged>
      <ApplicationPanel />
    </Page>
  );
}
