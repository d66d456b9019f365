import { useQuery } from "@apollo/client/react";
import { Anchor, Text } from "@mantine/core";
import { Link } from "react-router";
import { mayUpdate } from "~/access/access";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { DeliveryFragment, WebhookCardFragment, WebhookDeliveryStatus } from "~/gql/graphql";
import { ActionButton } from "~/ui/ActionButton";
import { useTab } from "~/ui/address";
import { Section } from "~/ui/Facts";
import { counted, formatDateTime, joined } from "~/ui/format";
import { Empty, Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { RowCard } from "~/ui/RowCard";
import { StatusTabs, type Tab } from "~/ui/StatusTabs";
import { WebhookCard } from "./WebhookCard";

graphql(`
  fragment Delivery on WebhookDelivery {
    id
    event
    subjectId
    createdAt
    status
    attempts
    nextAttemptAt
    responseStatus
    problem
  }
`);

const Webhook = graphql(`
  query Webhook($id: ID!) {
    webhook(id: $id) {
      ...WebhookCard
    }
  }
`);

const WebhookDeliveries = graphql(`
  query WebhookDeliveries($webhookId: ID!, $status: WebhookDeliveryStatus, $after: String) {
    list: webhookDeliveries(webhookId: $webhookId, status: $status, after: $after) {
      edges {
        node {
          ...Delivery
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const TestWebhook = graphql(`
  mutation TestWebhook($id: ID!) {
    testWebhook(id: $id) {
      id
    }
  }
`);

const Redeliver = graphql(`
  mutation Redeliver($id: ID!) {
    redeliverWebhookDelivery(id: $id) {
      id
    }
  }
`);

const tabs: Tab<WebhookDeliveryStatus>[] = [
  { label: "All" },
  { label: "Pending", states: ["PENDING"] },
  { label: "Failed", states: ["FAILED"] },
  { label: "Succeeded", states: ["SUCCEEDED"] },
];

// No subscription tells of a delivery.
const polling = { pollInterval: 3000, skipPollAttempt: () => document.hidden };

export function DeliveriesPage({ id }: { id: string }) {
  const query = useQuery(Webhook, { variables: { id } });
  const webhook = query.data?.webhook;
  return (
    <Page
      title="Webhook"
      description="A delivery that fails is tried again for three days, less and less often. The log goes back 30 days."
      actions={
        <Anchor component={Link} to={{ search: "" }} size="sm">
          All webhooks
        </Anchor>
      }
    >
      <Loaded query={query}>
        {() => (webhook ? <Deliveries webhook={webhook} /> : <Empty>There is no such webhook.</Empty>)}
      </Loaded>
    </Page>
  );
}

function Deliveries({ webhook }: { webhook: WebhookCardFragment }) {
  const [tab, setTab] = useTab(tabs);
  const query = useQuery(WebhookDeliveries, {
    variables: { webhookId: webhook.id, status: tab?.states?.[0] },
    ...polling,
  });
  const test = useWrite(TestWebhook);
  const maySend = mayUpdate(webhook, "url") && webhook.isActive;
  return (
    <>
      <WebhookCard webhook={webhook}>
        {maySend && <ActionButton action={() => test({ id: webhook.id })}>Send a test</ActionButton>}
      </WebhookCard>
      <Section title="Deliveries" action={<StatusTabs tabs={tabs} value={tab} onChange={setTab} />}>
        <Paged query={query} spacing={6} empty="No deliveries.">
          {(delivery) => <DeliveryCard delivery={delivery} maySend={maySend} />}
        </Paged>
      </Section>
    </>
  );
}

function DeliveryCard({ delivery, maySend }: { delivery: DeliveryFragment; maySend: boolean }) {
  const { id, event, subjectId, createdAt, status, attempts, nextAttemptAt, responseStatus, problem } = delivery;
  const redeliver = useWrite(Redeliver);
  return (
    <RowCard
      title={event}
      status={status}
      subtitle={joined(
        formatDateTime(createdAt),
        subjectId,
        attempts > 0 && counted(attempts, "attempt"),
        !problem && responseStatus !== null && `answered ${responseStatus}`,
      )}
      actions={
        maySend &&
        attempts > 0 && (
          <ActionButton variant="default" action={() => redeliver({ id })}>
            {status === "PENDING" ? "Try now" : "Send again"}
          </ActionButton>
        )
      }
    >
      {problem && (
        <Text size="sm">
          {problem} {nextAttemptAt && `The next try is on ${formatDateTime(nextAttemptAt)}.`}
        </Text>
      )}
    </RowCard>
  );
}
