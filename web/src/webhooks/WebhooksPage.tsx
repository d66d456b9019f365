import { useQuery } from "@apollo/client/react";
import { mayAddTo } from "~/access/access";
import { graphql } from "~/gql";
import { useEmployer } from "~/shell/Workspace";
import { useParam } from "~/ui/address";
import { DialogButton } from "~/ui/DialogButton";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { DeliveriesPage } from "./DeliveriesPage";
import { WebhookCard } from "./WebhookCard";
import { NewWebhookForm } from "./WebhookForm";

const Webhooks = graphql(`
  query Webhooks($employerId: ID!, $after: String) {
    list: webhooks(filter: { employerId: $employerId }, after: $after) {
      edges {
        node {
          ...WebhookCard
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

export function WebhooksPage() {
  const [id] = useParam("webhook");
  return id ? <DeliveriesPage id={id} /> : <AllWebhooks />;
}

function AllWebhooks() {
  const employer = useEmployer();
  const query = useQuery(Webhooks, { variables: { employerId: employer.id } });
  return (
    <Page
      title="Webhooks"
      description="Tell another system when something changes. A webhook sends only ids, of what its API key may read."
      actions={
        mayAddTo(employer, "apiKeys") && (
          <DialogButton label="Add a webhook" variant="filled" size="sm">
            {() => <NewWebhookForm employerId={employer.id} />}
          </DialogButton>
        )
      }
    >
      <Paged query={query} empty="No webhooks.">
        {(webhook) => <WebhookCard webhook={webhook} to={`?webhook=${webhook.id}`} />}
      </Paged>
    </Page>
  );
}
