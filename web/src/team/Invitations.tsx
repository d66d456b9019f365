import { useQuery } from "@apollo/client/react";
import { Button, CopyButton, Select, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { AccessLevel } from "~/gql/graphql";
import { ConfirmButton, DialogButton } from "~/ui/DialogButton";
import { Section } from "~/ui/Facts";
import { Form } from "~/ui/Form";
import { formatDate, joined, labelOf, optionsOf } from "~/ui/format";
import { Paged } from "~/ui/Paged";
import { RowCard } from "~/ui/RowCard";

const InvitationsDocument = graphql(`
  query Invitations($employerId: ID!, $after: String) {
    list: invitations(filter: { employerId: $employerId, pending: true }, after: $after) {
      edges {
        node {
          id
          email
          accessLevel
          expiresAt
          access {
            ...RowAccess
          }
        }
      }
      pageInfo {
        ...More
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

const DeleteInvitation = graphql(`
  mutation DeleteInvitation($id: ID!) {
    deleteInvitation(id: $id) {
      deletedId
    }
  }
`);

export function Invitations({ employerId }: { employerId: string }) {
  const query = useQuery(InvitationsDocument, { variables: { employerId } });
  const remove = useWrite(DeleteInvitation);
  return (
    <Section
      title="Invitations"
      action={
        <DialogButton label="Invite someone" variant="filled">
          {() => <InvitationForm employerId={employerId} />}
        </DialogButton>
      }
    >
      <Paged query={query} empty="No open invitations.">
        {({ id, email, accessLevel, expiresAt, access }) => (
          <RowCard
            title={email}
            subtitle={joined(labelOf(accessLevel), expiresAt && `valid until ${formatDate(expiresAt)}`)}
            actions={
              access.canDelete && (
                <ConfirmButton
                  label="Revoke"
                  question={`Revoke the invitation to ${email}?`}
                  action={() => remove({ id })}
                />
              )
            }
          />
        )}
      </Paged>
    </Section>
  );
}

function InvitationForm({ employerId }: { employerId: string }) {
  const create = useWrite(CreateInvitation);
  const [token, setToken] = useState<string | null>();
  const form = useForm({ initialValues: { email: "", accessLevel: AccessLevel.Recruiter } });

  if (token) {
    // A fragment is never sent to a server, so the token stays out of access logs.
    const link = `${location.origin}/join#${token}`;
    return (
      <Stack align="flex-end">
        <TextInput
          label={`Send this link to ${form.values.email}`}
          description="It is shown only once."
          w="100%"
          readOnly
          value={link}
        />
        <CopyButton value={link}>
          {({ copied, copy }) => <Button onClick={copy}>{copied ? "Copied" : "Copy link"}</Button>}
        </CopyButton>
      </Stack>
    );
  }
  return (
    <Form
      form={form}
      submitLabel="Invite"
      onSubmit={async (values) =>
        setToken((await create({ input: { employerId, ...values } }))?.createInvitation?.token)
      }
    >
      <TextInput label="Email" type="email" required data-autofocus {...form.getInputProps("email")} />
      <Select
        label="Access level"
        description="A viewer reads, a recruiter hires, and an admin also approves offers and runs the team."
        allowDeselect={false}
        data={optionsOf(AccessLevel)}
        {...form.getInputProps("accessLevel")}
      />
    </Form>
  );
}
