import { useQuery } from "@apollo/client/react";
import { Card, Stack, Text } from "@mantine/core";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { ActionButton } from "~/ui/ActionButton";
import { ago, joined } from "~/ui/format";
import { Paged } from "~/ui/Paged";

const Notifications = graphql(`
  query Notifications($after: String) {
    list: notifications(after: $after) {
      edges {
        node {
          id
          text
          readAt
          createdAt
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const MarkRead = graphql(`
  mutation MarkNotificationsRead {
    markNotificationsRead {
      id
      readAt
    }
  }
`);

export function NotificationList({ hasUnread }: { hasUnread: boolean }) {
  const query = useQuery(Notifications);
  const markRead = useWrite(MarkRead);
  return (
    <Stack gap="sm">
      {hasUnread && (
        <ActionButton variant="default" mr="auto" action={() => markRead({})}>
          Mark as read
        </ActionButton>
      )}
      <Paged query={query} spacing={8} empty="Nothing yet. You hear here when something needs you.">
        {({ text, readAt, createdAt }) => (
          <Card padding="sm" bg={readAt ? undefined : "indigo.0"}>
            <Text size="sm">{text}</Text>
            <Text size="xs" c="dimmed">
              {joined(!readAt && "New", ago(createdAt))}
            </Text>
          </Card>
        )}
      </Paged>
    </Stack>
  );
}
