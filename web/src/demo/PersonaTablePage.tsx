import { Card, Table, Text } from "@mantine/core";
import { NotFound } from "~/shell/Fallbacks";
import { Page } from "~/ui/Page";
import { columns, PersonaRow } from "./PersonaRow";
import { usePersonas } from "./usePersonas";

export function PersonaTablePage() {
  const { personas } = usePersonas();
  if (personas.length === 0) return <NotFound />;
  return (
    <Page
      title="Who sees what"
      description="One query with no filter, sent as each persona. The counts differ because the server's rules do."
    >
      <Card p={0}>
        <Table.ScrollContainer minWidth={860} type="native">
          <Table verticalSpacing="sm" horizontalSpacing="md" tabularNums>
            <Table.Thead>
              <Table.Tr>
                <Table.Th>Persona</Table.Th>
                {columns.map((column) => (
                  <Table.Th key={column} ta="right" tt="capitalize">
                    {column}
                  </Table.Th>
                ))}
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {personas.map((persona) => (
                <PersonaRow key={persona.email} persona={persona} />
              ))}
              <PersonaRow />
            </Table.Tbody>
          </Table>
        </Table.ScrollContainer>
      </Card>
      <Text size="sm" c="dimmed">
        The counts refresh every few seconds. “Denied” is an error from the server, never a silent zero.
      </Text>
    </Page>
  );
}
