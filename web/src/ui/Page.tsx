import { Group, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** Use the whole window, as a board does. */
  wide?: boolean;
  children: ReactNode;
}

export function Page({ title, description, actions, wide, children }: Props) {
  return (
    <Stack maw={wide ? undefined : 1080} mx="auto">
      <title>{`${title} · Hiregate`}</title>
      <Group justify="space-between" align="flex-end">
        <div>
          <Title order={1}>{title}</Title>
          {description && (
            <Text c="dimmed" size="sm" mt={2}>
              {description}
            </Text>
          )}
        </div>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}
