import { Anchor, Card, Group, Stack, Text, Title } from "@mantine/core";
import { type ReactNode, useId } from "react";
import { Link, type To } from "react-router";
import { InspectLink } from "~/inspector/InspectLink";
import { Status } from "./Status";

interface Props {
  /** The row as the API gave it, for the link to the inspector. */
  row?: { __typename?: string; id: string };
  picture?: ReactNode;
  title: ReactNode;
  /** Makes the title a link. */
  to?: To | null;
  subtitle?: ReactNode;
  status?: string;
  /** Stands after the status. */
  badge?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** One row of a list. Unlike a table's row, it folds to a phone's width. */
export function RowCard({ row, picture, title, to, subtitle, status, badge, actions, children }: Props) {
  const id = useId();
  return (
    <Card component="article" padding="md" aria-labelledby={id}>
      <Stack gap="sm">
        <Group justify="space-between" align="flex-start" gap="xs">
          {picture}
          <Stack gap={2} flex="1 1 220px" miw={0}>
            <Group gap="xs">
              <Title order={3} id={id} maw="100%">
                {to ? (
                  <Anchor component={Link} to={to} inherit c="inherit">
                    {title}
                  </Anchor>
                ) : (
                  title
                )}
              </Title>
              {status && <Status of={status} />}
              {badge}
            </Group>
            {subtitle && (
              <Text size="sm" c="dimmed">
                {subtitle}
              </Text>
            )}
          </Stack>
          <Group gap={6}>
            {actions}
            {row?.__typename && <InspectLink type={row.__typename} id={row.id} />}
          </Group>
        </Group>
        {children}
      </Stack>
    </Card>
  );
}
