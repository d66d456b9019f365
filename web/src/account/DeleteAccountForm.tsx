import { useMutation } from "@apollo/client/react";
import { PasswordInput, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { graphql } from "~/gql";
import { useSession } from "~/session/session";
import { Form } from "~/ui/Form";

const DeleteAccount = graphql(`
  mutation DeleteAccount($password: String!) {
    deleteAccount(password: $password)
  }
`);

export function DeleteAccountForm() {
  const { switchTo } = useSession();
  const [erase] = useMutation(DeleteAccount, { fetchPolicy: "no-cache" });
  const form = useForm({ initialValues: { password: "" } });

  async function submit(variables: typeof form.values) {
    await erase({ variables });
    switchTo(null);
    notifications.show({ message: "Your account is deleted." });
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Delete for good" submitColor="red">
      <Text size="sm">This cannot be undone.</Text>
      <PasswordInput
        label="Your password"
        required
        autoComplete="current-password"
        data-autofocus
        {...form.getInputProps("password")}
      />
    </Form>
  );
}
