import { useApolloClient } from "@apollo/client/react";
import { Card, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { ErasurePreviewDocument } from "~/gql/graphql";
import { Dialog } from "~/ui/Dialog";
import { Form } from "~/ui/Form";
import { Page } from "~/ui/Page";
import { EraseForm } from "./EraseForm";

/** The person's address is not kept in the page's, where the browser's history would outlast the erasure. */
export function ErasurePage() {
  const client = useApolloClient();
  const form = useForm({ initialValues: { email: "" } });
  const [email, setEmail] = useState<string>();

  async function find(variables: typeof form.values) {
    // An address that leads to nobody is refused here, at its field.
    await client.query({ query: ErasurePreviewDocument, variables, fetchPolicy: "no-cache" });
    setEmail(variables.email.trim());
  }

  function done() {
    setEmail(undefined);
    form.reset();
  }

  return (
    <Page
      title="Erase a person"
      description="For someone who has asked to be forgotten, with or without an account. Make sure first that the address is theirs."
    >
      <Card>
        <Form form={form} onSubmit={find} submitLabel="See what would be erased">
          <TextInput label="Their email" type="email" autoComplete="off" required {...form.getInputProps("email")} />
        </Form>
      </Card>
      <Dialog opened={email !== undefined} title="Erase this person" onClose={() => setEmail(undefined)}>
        {email && <EraseForm who={{ email }} name={email} onDone={done} />}
      </Dialog>
    </Page>
  );
}
