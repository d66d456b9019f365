import { useQuery } from "@apollo/client/react";
import { Button, Card, Group, Table, Text, Title } from "@mantine/core";
import { useState } from "react";
import { uncached } from "~/api/cache";
import { graphql } from "~/gql";
import { counted } from "~/ui/format";
import { Loaded } from "~/ui/Loaded";

const ImportProblems = graphql(`
  query ImportProblems($id: ID!, $afterLine: Int!, $first: Int!) {
    import(id: $id) {
      id
      problems(afterLine: $afterLine, first: $first) {
        line
        field
        value
        cause
      }
    }
  }
`);

const first = 25;

/** The refused rows, a page at a time. */
export function Problems({ id, total }: { id: string; total: number }) {
  const [passed, setPassed] = useState<number[]>([]);
  const query = useQuery(ImportProblems, { variables: { id, first, afterLine: passed.at(-1) ?? 0 }, ...uncached });
  const problems = query.data?.import?.problems ?? [];
  const lastLine = problems.at(-1)?.line;
  return (
    <Card>
      <Title order={2}>{counted(total, "refused row")}</Title>
      <Text size="sm" c="dimmed" mb="xs">
        Mend them in the file, and import all of it again. No row is added twice.
      </Text>
      <Loaded query={query}>
        {() => (
          <Table
            aria-label="Refused rows"
            style={{ overflowWrap: "anywhere" }}
            data={{
              head: ["Line", "Cause", "In the file"],
              body: problems.map(({ line, field, value, cause }) => [line, `${field ?? "The row"} ${cause}.`, value]),
            }}
          />
        )}
      </Loaded>
      {total > first && (
        <Group gap="xs" mt="xs">
          <Button size="xs" variant="default" disabled={!passed.length} onClick={() => setPassed(passed.slice(0, -1))}>
            Earlier rows
          </Button>
          <Button
            size="xs"
            variant="default"
            disabled={(passed.length + 1) * first >= total}
            onClick={() => lastLine && setPassed([...passed, lastLine])}
          >
            Later rows
          </Button>
        </Group>
      )}
    </Card>
  );
}
