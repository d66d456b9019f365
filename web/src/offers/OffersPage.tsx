import { useQuery } from "@apollo/client/react";
import { Group } from "@mantine/core";
import { useChanges } from "~/api/useChanges";
import { ApplicationPanel, panelLink } from "~/applications/ApplicationPanel";
import { graphql } from "~/gql";
import type { OfferStatus } from "~/gql/graphql";
import { OwnJobsOnly } from "~/jobs/OwnJobsOnly";
import { ExportButton } from "~/sheets/ExportButton";
import { useEmployer } from "~/shell/Workspace";
import { useSearch, useTab } from "~/ui/address";
import { SearchInput } from "~/ui/fields";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { StatusTabs, type Tab } from "~/ui/StatusTabs";
import { OfferCard } from "./OfferCard";

const Offers = graphql(`
  query Offers($employerId: ID!, $states: [OfferStatus!], $search: String, $after: String) {
    list: offers(filter: { employerId: $employerId, status: $states, search: $search }, after: $after) {
      edges {
        node {
          ...OfferCard
          application {
            id
            job {
              id
              title
            }
            candidate {
              id
              fullName
            }
          }
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const tabs: Tab<OfferStatus>[] = [
  { label: "All" },
  { label: "To approve", states: ["PENDING_APPROVAL"] },
  { label: "Not yet sent", states: ["DRAFT", "APPROVED"] },
  { label: "Sent", states: ["SENT"] },
  { label: "Closed", states: ["ACCEPTED", "DECLINED", "WITHDRAWN", "REPLACED"] },
];

export function OffersPage() {
  const [tab, setTab] = useTab(tabs);
  const [search, setSearch] = useSearch();
  const employerId = useEmployer().id;
  const query = useQuery(Offers, { variables: { employerId, states: tab?.states, search } });
  useChanges("offers", employerId, query);
  return (
    <Page
      title="Offers"
      description="An admin approves each offer, and the applicant sees it only once it is sent."
      actions={<ExportButton list="offers" filter={{ employerId, status: tab?.states, search }} />}
    >
      <OwnJobsOnly noun="offers" />
      <Group gap="xs">
        <StatusTabs tabs={tabs} value={tab} onChange={setTab} />
        <SearchInput label="Search offers" value={search} onSearch={setSearch} />
      </Group>
      <Paged query={query} empty="No offers here. One is drafted from an applicant's panel, at the offer stage.">
        {({ application, ...offer }) => (
          <OfferCard
            offer={offer}
            applicant={application?.candidate?.fullName}
            title={application?.candidate?.fullName}
            to={application && panelLink(application.id)}
            subtitle={application?.job?.title}
          />
        )}
      </Paged>
      <ApplicationPanel />
    </Page>
  );
}
