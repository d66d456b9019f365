import { useApolloClient, useQuery } from "@apollo/client/react";
import { ActionIcon, Drawer, Indicator } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { Bell } from "lucide-react";
import { refreshScreen } from "~/api/refreshScreen";
import { useLive } from "~/api/useLive";
import { graphql } from "~/gql";
import { NotificationList } from "./NotificationList";

const UnreadCount = graphql(`
  query UnreadCount {
    notifications(filter: { unread: true }) {
      totalCount
    }
  }
`);

const NotificationAdded = graphql(`
  subscription NotificationAdded {
    notificationAdded {
      id
      text
    }
  }
`);

export function NotificationBell() {
  const client = useApolloClient();
  const [opened, { open, close }] = useDisclosure();
  const unread = useQuery(UnreadCount).data?.notifications?.totalCount ?? 0;

  useLive(NotificationAdded, {}, ({ notificationAdded }) => {
    notifications.show({ message: notificationAdded.text });
    // Whatever it tells of may be on screen.
    void refreshScreen(client);
  });

  return (
    <>
      <Indicator label={unread} maxValue={99} size={16} offset={5} disabled={unread === 0}>
        <ActionIcon
          variant="subtle"
          color="gray"
          size={36}
          aria-label={`Notifications, ${unread} unread`}
          onClick={open}
        >
          <Bell size={18} />
        </ActionIcon>
      </Indicator>
      <Drawer opened={opened} onClose={close} title="Notifications" size="sm">
        <NotificationList hasUnread={unread > 0} />
      </Drawer>
    </>
  );
}
