import { useMutation } from "@apollo/client/react";
import { PasswordInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { graphql } from "~/gql";
import { FieldRow } from "~/ui/fields";
import { Form } from "~/ui/Form";

const ChangePassword = graphql(`
  mutation ChangePassword($currentPassword: String!, $newPassword: String!) {
    changePassword(currentPassword: $currentPassword, newPassword: $newPassword)
  }
`);

export function PasswordForm() {
  // The cache would keep a mutation's arguments, and so the passwords.
  const [change] = useMutation(ChangePassword, { fetchPolicy: "no-cache" });
  const form = useForm({ initialValues: { currentPassword: "", newPassword: "" } });

  async function submit(variables: typeof form.values) {
    await change({ variables });
    form.reset();
    notifications.show({ color: "teal", message: "Your password is changed, and your other sessions have ended." });
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Change password">
      <FieldRow>
        <PasswordInput
          label="Current password"
          required
          autoComplete="current-password"
          {...form.getInputProps("currentPassword")}
        />
        <PasswordInput
          label="New password"
          placeholder="8 characters or more"
          required
          autoComplete="new-password"
          {...form.getInputProps("newPassword")}
        />
      </FieldRow>
    </Form>
  );
}
