import { Accordion, Badge, Code, Group, Stack, Text, ThemeIcon } from "@mantine/core";
import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "~/gql";
import type { RuleFragment } from "~/gql/graphql";
import { joined } from "~/ui/format";

graphql(`
  fragment Rule on RuleExplanation {
    text
    file
    line
    held
    outcome
    reason
  }
`);

interface Props {
  title: string;
  allowed: boolean;
  rules: RuleFragment[];
  note?: string;
  children: ReactNode;
}

/** A verdict, which opens to show the rules behind it. */
export function Finding({ title, allowed, rules, note, children }: Props) {
  return (
    <Accordion.Item value={title} bg="transparent">
      <Accordion.Control icon={<Mark held={allowed} />}>
        <Group gap={6} pr="sm">
          <Text size="sm" fw={600} mr="auto">
            {title}
          </Text>
          {children}
        </Group>
      </Accordion.Control>
      <Accordion.Panel>
        <Stack gap="sm" pl={{ sm: 32 }}>
          {note && <Text size="sm">{note}</Text>}
          {rules.length === 0 && (
            <Text size="sm" c="dimmed">
              No rule grants it.
            </Text>
          )}
          {rules.map(({ text, file, line, held, outcome, reason }, index) => (
            <Group key={index} wrap="nowrap" align="flex-start" gap="sm">
              <Mark held={held} />
              <Stack gap={2} miw={0} align="flex-start">
                <Code>{text}</Code>
                {outcome === "RESTRICTED" && <Badge color="grape">Restricted</Badge>}
                <Text size="xs" c="dimmed">
                  {joined(reason, `${file}:${line}`)}
                </Text>
              </Stack>
            </Group>
          ))}
        </Stack>
      </Accordion.Panel>
    </Accordion.Item>
  );
}

function Mark({ held }: { held: boolean }) {
  return (
    <ThemeIcon size={20} radius="xl" variant="light" color={held ? "teal" : "red"}>
      {held ? <Check size={13} aria-label="Yes" /> : <X size={13} aria-label="No" />}
    </ThemeIcon>
  );
}

export function Verdict({ allowed, children }: { allowed: boolean; children: ReactNode }) {
  return <Badge color={allowed ? "teal" : "gray"}>{children}</Badge>;
}
