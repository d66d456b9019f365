import { Select, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { useUpload } from "~/api/upload";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { type EmployerCardFragment, EmployerSize, Industry } from "~/gql/graphql";
import { FieldRow, ScanInput } from "~/ui/fields";
import { Form } from "~/ui/Form";
import { optionsOf } from "~/ui/format";
import { blanksToNull } from "~/ui/values";

const CreateEmployer = graphql(`
  mutation CreateEmployer($input: CreateEmployerInput!) {
    saved: createEmployer(input: $input) {
      id
    }
  }
`);

const UpdateEmployer = graphql(`
  mutation UpdateEmployer($id: ID!, $input: UpdateEmployerInput!, $ifUpdatedAt: DateTime) {
    saved: updateEmployer(id: $id, input: $input, ifUpdatedAt: $ifUpdatedAt) {
      id
    }
  }
`);

export function EmployerForm({ employer, onDone }: { employer?: EmployerCardFragment; onDone: (id: string) => void }) {
  const create = useWrite(CreateEmployer);
  const update = useWrite(UpdateEmployer);
  const upload = useUpload();
  const [ifUpdatedAt] = useState(employer?.updatedAt);
  const form = useForm({
    initialValues: {
      name: employer?.name ?? "",
      shortName: employer?.shortName ?? "",
      industry: employer?.industry ?? null,
      size: employer?.size ?? null,
      city: employer?.city ?? "",
      website: employer?.website ?? "",
      intro: employer?.intro ?? "",
      proof: null as File | null,
    },
  });

  async function submit({ name, proof, ...rest }: typeof form.values) {
    const input = { name, ...blanksToNull(rest), verificationDocumentId: await upload(proof) };
    const reply = await (employer ? update({ id: employer.id, input, ifUpdatedAt }) : create({ input }));
    if (reply?.saved) onDone(reply.saved.id);
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel={employer ? "Save" : "Register"}>
      <FieldRow>
        <TextInput label="Registered name" required data-autofocus {...form.getInputProps("name")} />
        <TextInput label="Short name" {...form.getInputProps("shortName")} />
      </FieldRow>
      <FieldRow>
        <Select label="Industry" clearable data={optionsOf(Industry)} {...form.getInputProps("industry")} />
        <Select label="Size" clearable data={optionsOf(EmployerSize)} {...form.getInputProps("size")} />
        <TextInput label="City" {...form.getInputProps("city")} />
      </FieldRow>
      <TextInput label="Website" type="url" placeholder="https://" {...form.getInputProps("website")} />
      <Textarea label="About the company" rows={3} {...form.getInputProps("intro")} />
      <ScanInput
        label="Proof that the company exists"
        description="Only its admins and the platform see this."
        {...form.getInputProps("proof")}
      />
    </Form>
  );
}
