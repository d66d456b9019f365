import { useQuery } from "@apollo/client/react";
import { Group } from "@mantine/core";
import { useChanges } from "~/api/useChanges";
import { ApplicationPanel } from "~/applications/ApplicationPanel";
import { graphql } from "~/gql";
import type { InquiryStatus } from "~/gql/graphql";
import { OwnJobsOnly } from "~/jobs/OwnJobsOnly";
import { ExportButton } from "~/sheets/ExportButton";
import { useEmployer } from "~/shell/Workspace";
import { useParam, useSearch, useTab } from "~/ui/address";
import { SearchInput } from "~/ui/fields";
import { OnlyOne } from "~/ui/Notice";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { StatusTabs, type Tab } from "~/ui/StatusTabs";
import { InquiryCard } from "./InquiryCard";

const Inquiries = graphql(`
  query Inquiries($filter: InquiryFilter!, $after: String) {
    list: inquiries(filter: $filter, after: $after) {
      edges {
        node {
          ...InquiryCard
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const tabs: Tab<InquiryStatus>[] = [
  { label: "All" },
  { label: "New", states: ["NEW"] },
  { label: "Converted", states: ["CONVERTED"] },
  { label: "Set aside", states: ["REJECTED", "SPAM"] },
];

export function InquiriesPage() {
  const employerId = useEmployer().id;
  const [tab, setTab] = useTab(tabs);
  const [search, setSearch] = useSearch();
  const [only, showOnly] = useParam("inquiry");
  const filter = only ? { employerId, ids: [only] } : { employerId, status: tab?.states, search };
  const query = useQuery(Inquiries, { variables: { filter } });
  useChanges("applications", employerId, query);
  // Under a tab, a converted card would leave the list and take its explanation with it.
  const keepInView = (id: string) => filter.status && showOnly(id);
  return (
    <Page
      title="Inquiries"
      description="Applications from people with no account. They wait here until you add them to the pipeline."
      actions={<ExportButton list="inquiries" filter={filter} />}
    >
      <OwnJobsOnly noun="inquiries" />
      {only ? (
        <OnlyOne param="inquiry" noun="inquiry" />
      ) : (
        <Group gap="xs">
          <StatusTabs tabs={tabs} value={tab} onChange={setTab} />
          <SearchInput label="Search inquiries" value={search} onSearch={setSearch} />
        </Group>
      )}
      <Paged query={query} empty="No inquiries here.">
        {(inquiry) => <InquiryCard inquiry={inquiry} onRepeat={() => keepInView(inquiry.id)} />}
      </Paged>
      <ApplicationPanel />
    </Page>
  );
}
