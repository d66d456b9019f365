import { useApolloClient } from "@apollo/client/react";
import { Select, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { use, useState } from "react";
import { FieldError } from "~/api/errors";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { AccessLevel } from "~/gql/graphql";
import { settings } from "~/session/settings";
import { Form } from "~/ui/Form";
import { optionsOf } from "~/ui/format";
import { ShownOnce } from "~/ui/ShownOnce";
import { powers } from "./members";

const AlreadyAsked = graphql(`
  query AlreadyAsked($employerId: ID!, $email: String!) {
    invitations(filter: { employerId: $employerId, email: $email, pending: true, expired: false }) {
      totalCount
    }
    users(filter: { email: $email }, first: 1) {
      nodes {
        id
        name
        memberships(filter: { employerId: $employerId, isActive: true }) {
          totalCount
        }
      }
    }
  }
`);

const CreateInvitation = graphql(`
  mutation CreateInvitation($input: CreateInvitationInput!) {
    createInvitation(input: $input) {
      id
      token
    }
  }
`);

export function InvitationForm({ employerId }: { employerId: string }) {
  const client = useApolloClient();
  const { mail } = use(settings);
  const create = useWrite(CreateInvitation);
  const [token, setToken] = useState<string | null>();
  const form = useForm({ initialValues: { email: "", accessLevel: AccessLevel.Recruiter as AccessLevel } });

  // The server takes such an invitation, and it would fail only in the hands of whoever it was sent to.
  async function refuseRepeat(email: string) {
    const { data } = await client.query({
      query: AlreadyAsked,
      variables: { employerId, email },
      fetchPolicy: "no-cache",
    });
    const member = data?.users?.nodes.find(({ memberships }) => memberships.totalCount > 0);
    if (member) throw new FieldError("email", `${member.name} is already on the team.`);
    if (data?.invitations?.totalCount) {
      throw new FieldError("email", "This address has an open invitation. Revoke it first to send a new link.");
    }
  }

  async function submit(values: typeof form.values) {
    await refuseRepeat(values.email);
    setToken((await create({ input: { employerId, ...values } }))?.createInvitation?.token);
  }

  if (token) {
    const link = `${location.origin}/join#token=${token}`;
    return (
      <ShownOnce
        label={`Send this link to ${form.values.email}`}
        description={`${mail ? "A link is on its way to them by mail, so this one is a spare. " : ""}It is shown only once.`}
        value={link}
        copyLabel="Copy link"
      />
    );
  }
  return (
    <Form form={form} submitLabel="Invite" onSubmit={submit}>
      <TextInput label="Email" type="email" required data-autofocus {...form.getInputProps("email")} />
      <Select
        label="Access level"
        description={`They join as ${powers[form.values.accessLevel]}.`}
        allowDeselect={false}
        data={optionsOf(AccessLevel)}
        {...form.getInputProps("accessLevel")}
      />
    </Form>
  );
}
