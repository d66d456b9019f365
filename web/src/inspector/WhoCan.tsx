import { useQuery } from "@apollo/client/react";
import { Accordion, Badge, Button, Code, Group, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { uncached } from "~/api/cache";
import { nameOfField } from "~/api/words";
import { graphql } from "~/gql";
import type { GrantingRuleFragment, WhoCanAccessQueryVariables } from "~/gql/graphql";
import { Fact, Facts } from "~/ui/Facts";
import { counted, joined, labelOf } from "~/ui/format";
import { Loaded } from "~/ui/Loaded";

graphql(`
  fragment GrantingRule on GrantingRule {
    type
    roles
    text
    file
    line
  }
`);

const WhoCanAccess = graphql(`
  query WhoCanAccess($type: String!, $id: ID!, $after: String) {
    whoCanAccess(type: $type, id: $id, after: $after) {
      nodes {
        user {
          id
          name
          email
        }
        program {
          id
          ... on ApiKey {
            name
          }
        }
        rules {
          ...GrantingRule
        }
        maskedFields
        updatableFields
        canDelete
        moves
      }
      audiences {
        name
        rules {
          ...GrantingRule
        }
        maskedFields
      }
      pageInfo {
        ...More
      }
    }
  }
`);

/** Everyone who can read a row. Each page brings the next, since the answer stays out of the cache that would join them. */
export function WhoCan(variables: WhoCanAccessQueryVariables) {
  const query = useQuery(WhoCanAccess, { variables, ...uncached });
  const [more, setMore] = useState(false);
  return (
    <Loaded query={query}>
      {({ whoCanAccess: found }) =>
        found && (
          <>
            <Accordion multiple variant="contained" bg="white" bdrs="md">
              {!variables.after &&
                found.audiences.map((audience) => <Reader key={audience.name} id={audience.name} {...audience} />)}
              {found.nodes.map(({ user, program, updatableFields, moves, canDelete, ...reader }, index) => (
                <Reader
                  key={index}
                  id={String(index)}
                  name={
                    user
                      ? joined(user.name, user.email)
                      : joined(program && "name" in program && program.name, "API key")
                  }
                  writes={canDelete || updatableFields.length + moves.length > 0}
                  {...reader}
                >
                  <Fact label="May change">{listOf(updatableFields.map(nameOfField))}</Fact>
                  <Fact label="May move it to">{listOf(moves.map(labelOf))}</Fact>
                  <Fact label="May delete it">{canDelete ? "Yes" : "No"}</Fact>
                </Reader>
              ))}
            </Accordion>
            {found.pageInfo.hasNextPage &&
              (more ? (
                <WhoCan {...variables} after={found.pageInfo.endCursor} />
              ) : (
                <Button size="xs" variant="default" mx="auto" onClick={() => setMore(true)}>
                  Show more
                </Button>
              ))}
          </>
        )
      }
    </Loaded>
  );
}

function listOf(words: string[]) {
  return [...new Set(words)].join(", ") || "Nothing";
}

interface Props {
  id: string;
  name: string;
  rules: GrantingRuleFragment[];
  maskedFields: string[];
  writes?: boolean;
  children?: ReactNode;
}

function Reader({ id, name, rules, maskedFields, writes, children }: Props) {
  const roles = [...new Set(rules.flatMap((rule) => rule.roles))].filter(
    (role) => children && !["ANYONE", "USER", "API_KEY"].includes(role),
  );
  return (
    <Accordion.Item value={id} bg="transparent">
      <Accordion.Control>
        <Group gap={6} pr="sm">
          <Text size="sm" fw={600} mr="auto" style={{ overflowWrap: "anywhere" }}>
            {name}
          </Text>
          {roles.map((role) => (
            <Badge key={role}>{labelOf(role)}</Badge>
          ))}
          {writes && <Badge color="teal">Can change it</Badge>}
          {maskedFields.length > 0 && <Badge color="gray">{counted(maskedFields.length, "masked field")}</Badge>}
        </Group>
      </Accordion.Control>
      <Accordion.Panel>
        <Stack gap="sm">
          <Facts>
            <Fact label="Cannot see">{listOf(maskedFields.map(nameOfField))}</Fact>
            {children}
          </Facts>
          {rules.map(({ type, text, file, line }, index) => (
            <Stack key={index} gap={2} align="flex-start">
              <Code>{text}</Code>
              <Text size="xs" c="dimmed">
                {joined(`Lets them read the ${type}`, `${file}:${line}`)}
              </Text>
            </Stack>
          ))}
        </Stack>
      </Accordion.Panel>
    </Accordion.Item>
  );
}
