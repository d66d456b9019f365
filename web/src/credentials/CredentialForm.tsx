import { useQuery } from "@apollo/client/react";
import { Select, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useUpload } from "~/api/upload";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { CredentialCardFragment } from "~/gql/graphql";
import { FieldRow, ScanInput } from "~/ui/fields";
import { Form } from "~/ui/Form";
import { useEveryPage } from "~/ui/paging";
import { blanksToNull, dayOf, startOfDay } from "~/ui/values";

const CredentialTypes = graphql(`
  query CredentialTypes($after: String) {
    list: credentialTypes(first: 100, after: $after) {
      edges {
        node {
          id
          name
          hasLevels
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const CreateCredential = graphql(`
  mutation CreateCredential($input: CreateCandidateCredentialInput!) {
    createCandidateCredential(input: $input) {
      id
    }
  }
`);

const UpdateCredential = graphql(`
  mutation UpdateCredential($id: ID!, $input: UpdateCandidateCredentialInput!) {
    updateCandidateCredential(id: $id, input: $input) {
      id
    }
  }
`);

export function CredentialForm({ credential, onDone }: { credential?: CredentialCardFragment; onDone: () => void }) {
  const query = useQuery(CredentialTypes);
  const types = useEveryPage(query);
  const create = useWrite(CreateCredential);
  const update = useWrite(UpdateCredential);
  const upload = useUpload();
  const form = useForm({
    initialValues: {
      credentialTypeId: credential?.credentialType?.id ?? "",
      level: credential?.level ?? "",
      certificateNo: credential?.certificateNo ?? "",
      issuedAt: dayOf(credential?.issuedAt),
      expiresAt: dayOf(credential?.expiresAt),
      copy: null as File | null,
    },
  });
  const type = types.find(({ id }) => id === form.values.credentialTypeId);

  async function submit({ credentialTypeId, level, certificateNo, issuedAt, expiresAt, copy }: typeof form.values) {
    const optional = blanksToNull({
      level: type?.hasLevels === false ? "" : level,
      certificateNo,
      issuedAt: startOfDay(issuedAt),
      expiresAt: startOfDay(expiresAt),
    });
    const input = { credentialTypeId, ...optional, certificateId: await upload(copy) };
    await (credential ? update({ id: credential.id, input }) : create({ input }));
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Save">
      <Select
        label="Licence or certificate"
        required
        searchable
        allowDeselect={false}
        nothingFoundMessage="The platform lists no such credential"
        data={types.map(({ id, name }) => ({ value: id, label: name }))}
        {...form.getInputProps("credentialTypeId")}
        error={query.error ? "The list could not be loaded." : form.errors.credentialTypeId}
      />
      <FieldRow>
        <TextInput label="Number" {...form.getInputProps("certificateNo")} />
        {type?.hasLevels && <TextInput label="Level" {...form.getInputProps("level")} />}
      </FieldRow>
      <FieldRow>
        <TextInput label="Issued" type="date" {...form.getInputProps("issuedAt")} />
        <TextInput label="Valid until" type="date" {...form.getInputProps("expiresAt")} />
      </FieldRow>
      <ScanInput label="Copy" {...form.getInputProps("copy")} />
    </Form>
  );
}
