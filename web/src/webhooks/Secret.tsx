import { Checkbox, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { Form } from "~/ui/Form";
import { ShownOnce } from "~/ui/ShownOnce";

const RotateWebhookSecret = graphql(`
  mutation RotateWebhookSecret($id: ID!, $immediately: Boolean) {
    rotateWebhookSecret(id: $id, immediately: $immediately) {
      secret
    }
  }
`);

export function Secret({ value }: { value: string }) {
  return (
    <ShownOnce
      label="Signing secret"
      description="The receiver checks each delivery with it. It is shown only once."
      value={value}
      copyLabel="Copy secret"
    />
  );
}

export function RotateForm({ id }: { id: string }) {
  const rotate = useWrite(RotateWebhookSecret);
  const [secret, setSecret] = useState<string | null>();
  const form = useForm({ initialValues: { immediately: false } });

  async function submit(values: typeof form.values) {
    setSecret((await rotate({ id, ...values }))?.rotateWebhookSecret?.secret);
  }

  if (secret) return <Secret value={secret} />;
  return (
    <Form form={form} submitLabel="Replace" onSubmit={submit}>
      <Text size="sm">
        For a day, deliveries are signed with the present secret as well, so that the receiver has time to take the new
        one.
      </Text>
      <Checkbox
        label="The present secret has leaked: stop using it now"
        {...form.getInputProps("immediately", { type: "checkbox" })}
      />
    </Form>
  );
}
