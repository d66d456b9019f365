import { Anchor, Card, Grid, PasswordInput, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useToggle } from "@mantine/hooks";
import { PersonaCards } from "~/demo/PersonaCards";
import { Form } from "~/ui/Form";
import { Page } from "~/ui/Page";
import { signIn, signUp } from "./accounts";
import { useSession } from "./session";

export function SignInPage({ returnTo, invitationToken }: { returnTo?: string; invitationToken?: string }) {
  const { switchTo } = useSession();
  const [isNew, toggle] = useToggle();
  const form = useForm({ initialValues: { name: "", email: "", password: "" } });
  const title = isNew ? "Create an account" : "Sign in";

  async function submit({ name, ...credentials }: typeof form.values) {
    switchTo(await (isNew ? signUp({ name, invitationToken, ...credentials }) : signIn(credentials)), returnTo);
  }

  return (
    <Page
      title={title}
      description={
        invitationToken
          ? "You are invited to join a team. Sign in or create an account with the address that was invited."
          : "For job seekers, employers and the platform's staff."
      }
    >
      <Grid gap="xl">
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Card>
            <Form form={form} onSubmit={submit} submitLabel={title}>
              {isNew && <TextInput label="Name" required autoComplete="name" {...form.getInputProps("name")} />}
              <TextInput label="Email" type="email" required autoComplete="username" {...form.getInputProps("email")} />
              <PasswordInput
                label="Password"
                placeholder={isNew ? "8 characters or more" : undefined}
                required
                autoComplete={isNew ? "new-password" : "current-password"}
                {...form.getInputProps("password")}
              />
            </Form>
            <Text size="sm" c="dimmed" mt="lg">
              {isNew ? "Have an account? " : "New here? "}
              <Anchor component="button" inherit onClick={() => toggle()}>
                {isNew ? "Sign in" : "Create an account"}
              </Anchor>
            </Text>
          </Card>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 8 }}>{!invitationToken && <PersonaCards />}</Grid.Col>
      </Grid>
    </Page>
  );
}
