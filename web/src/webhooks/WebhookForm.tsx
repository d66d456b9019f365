import { useQuery } from "@apollo/client/react";
import { Alert, MultiSelect, Select, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { type ComponentProps, useState } from "react";
import { uncached } from "~/api/cache";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { WebhookCardFragment } from "~/gql/graphql";
import { useSession } from "~/session/session";
import { Form } from "~/ui/Form";
import { labelOf } from "~/ui/format";
import { Loaded } from "~/ui/Loaded";
import { useEditForm } from "~/ui/useEditForm";
import { Secret } from "./Secret";
import { labelOfType } from "./webhook";

// An employer has at most a hundred keys.
const KeysForWebhook = graphql(`
  query KeysForWebhook($employerId: ID!) {
    apiKeys(filter: { employerId: $employerId, expired: false }, orderBy: { field: NAME }, first: 100) {
      nodes {
        id
        name
        accessLevel
        revokedAt
      }
    }
  }
`);

const CreateWebhook = graphql(`
  mutation CreateWebhook($input: CreateWebhookInput!) {
    createWebhook(input: $input) {
      secret
    }
  }
`);

export const UpdateWebhook = graphql(`
  mutation UpdateWebhook($id: ID!, $input: UpdateWebhookInput!, $ifUpdatedAt: DateTime) {
    updateWebhook(id: $id, input: $input, ifUpdatedAt: $ifUpdatedAt) {
      id
    }
  }
`);

export function NewWebhookForm({ employerId }: { employerId: string }) {
  const query = useQuery(KeysForWebhook, { variables: { employerId }, ...uncached });
  const create = useWrite(CreateWebhook);
  const [secret, setSecret] = useState<string | null>();
  const form = useForm({ initialValues: { url: "", apiKeyId: "", types: [] as string[] } });

  async function submit(input: typeof form.values) {
    setSecret((await create({ input }))?.createWebhook?.secret);
  }

  if (secret) return <Secret value={secret} />;
  const keys = query.data?.apiKeys?.nodes.filter(({ revokedAt }) => !revokedAt) ?? [];
  return (
    <Loaded query={query}>
      {() =>
        keys.length === 0 ? (
          <Alert>A webhook reads as an API key. Create one under API keys first.</Alert>
        ) : (
          <Form form={form} submitLabel="Add" onSubmit={submit}>
            <Address {...form.getInputProps("url")} />
            <Select
              label="API key"
              description="The webhook tells only of what this key may read."
              required
              allowDeselect={false}
              data={keys.map(({ id, name, accessLevel }) => ({
                value: id,
                label: `${name} (${labelOf(accessLevel)})`,
              }))}
              {...form.getInputProps("apiKeyId")}
            />
            <Types {...form.getInputProps("types")} />
          </Form>
        )
      }
    </Loaded>
  );
}

export function EditWebhookForm({ webhook, onSaved }: { webhook: WebhookCardFragment; onSaved: () => void }) {
  const update = useWrite(UpdateWebhook);
  const form = useEditForm({ url: webhook.url, types: webhook.types }, webhook.updatedAt);

  async function submit() {
    await update({ id: webhook.id, input: form.changes(), ifUpdatedAt: form.version });
    onSaved();
  }

  return (
    <Form form={form} submitLabel="Save" onSubmit={submit}>
      <Address {...form.getInputProps("url")} />
      <Types {...form.getInputProps("types")} />
    </Form>
  );
}

function Address(props: ComponentProps<typeof TextInput>) {
  return (
    <TextInput
      label="Address"
      description="It must be reachable from the internet. Redirects are not followed."
      inputMode="url"
      required
      data-autofocus
      {...props}
    />
  );
}

function Types(props: ComponentProps<typeof MultiSelect<string>>) {
  const types = useSession().viewer?.readableTypes ?? [];
  return (
    <MultiSelect
      label="Kinds of change"
      description="Choose none to be told of all."
      searchable
      data={types.toSorted().map((value) => ({ value, label: labelOfType(value) }))}
      {...props}
    />
  );
}
