import { useQuery } from "@apollo/client/react";
import { Autocomplete, Button, Group, Select, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { uncached } from "~/api/cache";
import { usePersonas } from "~/demo/usePersonas";
import { graphql } from "~/gql";
import { useSession } from "~/session/session";
import { joined, labelOf } from "~/ui/format";

export type Question = { email: string; type: string; id: string };

const RecentRows = graphql(`
  query RecentRows {
    Application: applications(first: 30) {
      nodes {
        id
        state: stage
        candidate {
          id
          name: fullName
        }
        employer {
          id
          name
        }
      }
    }
    Candidate: candidates(first: 30) {
      nodes {
        id
        name: fullName
        state: profileVisibility
      }
    }
    Employer: employers(first: 30) {
      nodes {
        id
        name
        state: status
      }
    }
    Job: jobs(first: 30) {
      nodes {
        id
        name: title
        state: status
        employer {
          id
          name
        }
      }
    }
    Offer: offers(first: 30) {
      nodes {
        id
        state: status
        candidate {
          id
          name: fullName
        }
        employer {
          id
          name
        }
      }
    }
  }
`);

type Named = { name?: string | null } | null;
type Recent = Record<
  string,
  { nodes: { id: string; state: string; name?: string | null; candidate?: Named; employer?: Named }[] } | null
>;

/** Some rows of a type to choose from, by id. Any other id can be pasted. */
function useSuggestions(type: string) {
  const { data } = useQuery(RecentRows, uncached);
  const { __typename, ...lists } = data ?? {};
  const rows = (lists as Recent)[type]?.nodes ?? [];
  return new Map(
    rows.map((row) => [row.id, joined(row.name ?? row.candidate?.name, row.employer?.name, labelOf(row.state))]),
  );
}

export function QuestionForm({ initial, onAsk }: { initial: Question; onAsk: (question: Question) => void }) {
  const types = useSession().viewer?.readableTypes ?? [];
  const emails = usePersonas().personas.map(({ email }) => email);
  const form = useForm({ initialValues: initial });
  const rows = useSuggestions(form.values.type);
  return (
    <form onSubmit={form.onSubmit(({ email, type, id }) => onAsk({ email: email.trim(), type, id: id.trim() }))}>
      <Group align="flex-end" gap="sm">
        <Autocomplete
          label="Person"
          placeholder="An address, or empty for a guest"
          flex="3 1 240px"
          clearable
          data={emails}
          {...form.getInputProps("email")}
        />
        <Select
          label="Type"
          flex="2 1 160px"
          allowDeselect={false}
          data={types}
          value={form.values.type}
          onChange={(type) => type && form.setValues({ type, id: "" })}
        />
        <Autocomplete
          label="Row"
          placeholder="An id, or empty for the whole list"
          flex="4 1 330px"
          clearable
          data={[...rows.keys()]}
          filter={({ search }) =>
            [...rows]
              .filter(([id, name]) => `${id} ${name}`.toLowerCase().includes(search.toLowerCase()))
              .map(([id]) => ({ value: id, label: id }))
          }
          renderOption={({ option }) => <Text size="sm">{rows.get(option.value)}</Text>}
          {...form.getInputProps("id")}
        />
        <Button type="submit">Explain</Button>
      </Group>
    </form>
  );
}
