import { useQuery } from "@apollo/client/react";
import { List, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { uncached } from "~/api/cache";
import { useWrite } from "~/api/useWrite";
import { nameOfType } from "~/api/words";
import { graphql } from "~/gql";
import type { ErasurePreviewQueryVariables } from "~/gql/graphql";
import { Form } from "~/ui/Form";
import { capitalised } from "~/ui/format";
import { Loaded } from "~/ui/Loaded";

const ErasurePreview = graphql(`
  query ErasurePreview($email: String, $id: ID) {
    erasurePreview(email: $email, id: $id) {
      rows {
        type
        count
      }
    }
  }
`);

const ErasePerson = graphql(`
  mutation ErasePerson($email: String, $id: ID) {
    erasePerson(email: $email, id: $id) {
      warnings
    }
  }
`);

interface Props {
  who: ErasurePreviewQueryVariables;
  name: string;
  onDone: () => void;
}

/** Says what an erasure would change, and only then offers it. */
export function EraseForm({ who, name, onDone }: Props) {
  const query = useQuery(ErasurePreview, { variables: who, ...uncached });
  const erase = useWrite(ErasePerson);
  const form = useForm({ initialValues: {} });

  async function submit() {
    const erased = await erase(who);
    onDone();
    notifications.show({ message: `${name} is erased.` });
    for (const message of erased?.erasePerson?.warnings ?? []) {
      notifications.show({ message, color: "orange", autoClose: false });
    }
  }

  return (
    <Loaded query={query}>
      {({ erasurePreview }) => (
        <Form form={form} onSubmit={submit} submitLabel="Erase for good" submitColor="red">
          <Text size="sm">
            This erases the name, contact details and files of {name}, with all that was written about them, and
            withdraws their live applications. Stages and counts stay. It cannot be undone.
          </Text>
          <List size="sm" aria-label="What changes">
            {erasurePreview?.rows.map(({ type, count }) => (
              <List.Item key={type}>
                {capitalised(nameOfType(type))}: {count.toLocaleString()}
              </List.Item>
            ))}
          </List>
        </Form>
      )}
    </Loaded>
  );
}
