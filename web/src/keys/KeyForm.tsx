import { Checkbox, Select, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { AccessLevel } from "~/gql/graphql";
import { TimeInput } from "~/ui/fields";
import { Form } from "~/ui/Form";
import { optionsOf } from "~/ui/format";
import { ShownOnce } from "~/ui/ShownOnce";
import { fromLocalInput } from "~/ui/values";

const CreateApiKey = graphql(`
  mutation CreateApiKey($input: CreateApiKeyInput!) {
    createApiKey(input: $input) {
      id
      token
    }
  }
`);

const reach: Record<AccessLevel, string> = {
  ADMIN: "Everything that an admin sees, confidential jobs and every applicant's contact details included.",
  RECRUITER: "Jobs, applications and offers, with contact details from screening on.",
  VIEWER: "Jobs and the pipeline, without offers or contact details.",
};

export function KeyForm({ employerId }: { employerId: string }) {
  const create = useWrite(CreateApiKey);
  const [token, setToken] = useState<string | null>();
  const form = useForm({
    initialValues: { name: "", accessLevel: AccessLevel.Recruiter as AccessLevel, readOnly: true, expiresAt: "" },
  });

  async function submit({ expiresAt, ...values }: typeof form.values) {
    const input = { employerId, ...values, expiresAt: fromLocalInput(expiresAt) || null };
    setToken((await create({ input }))?.createApiKey?.token);
  }

  if (token) {
    return (
      <ShownOnce
        label="The key"
        description="The program sends it as a bearer token. It is shown only once, and stops working if you cease to be an admin."
        value={token}
        copyLabel="Copy key"
      />
    );
  }
  return (
    <Form form={form} submitLabel="Make key" onSubmit={submit}>
      <TextInput
        label="Name"
        description="The program that it is for. The audit trail shows it."
        required
        data-autofocus
        {...form.getInputProps("name")}
      />
      <Select
        label="Access level"
        description={reach[form.values.accessLevel]}
        allowDeselect={false}
        data={optionsOf(AccessLevel)}
        {...form.getInputProps("accessLevel")}
      />
      <Checkbox label="It only reads" {...form.getInputProps("readOnly", { type: "checkbox" })} />
      <TimeInput label="Works until (optional)" {...form.getInputProps("expiresAt")} />
    </Form>
  );
}
