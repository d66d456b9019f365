import { Card, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  detail: string;
  beside?: ReactNode;
  /** Who did what, as a sentence. */
  children: ReactNode;
}

/** One line of the audit trail or the read log. */
export function LogEntry({ detail, beside, children }: Props) {
  return (
    <Card component="article" padding="xs" px="md">
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <div style={{ minWidth: 0 }}>
          <Text size="sm">{children}</Text>
          <Text size="xs" c="dimmed">
            {detail}
          </Text>
        </div>
        {beside}
      </Group>
    </Card>
  );
}
