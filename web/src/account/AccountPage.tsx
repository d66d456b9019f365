import { Alert, Card, Text } from "@mantine/core";
import { usePersonas } from "~/demo/usePersonas";
import { useSession } from "~/session/session";
import { DialogButton } from "~/ui/DialogButton";
import { Section } from "~/ui/Facts";
import { Page } from "~/ui/Page";
import { DeleteAccountForm } from "./DeleteAccountForm";
import { PasswordForm } from "./PasswordForm";

export function AccountPage() {
  const email = useSession().viewer?.user.email;
  const { current } = usePersonas();
  return (
    <Page title="My account" description={`You sign in as ${email}.`}>
      {current && (
        <Alert color="orange" title="This is a demo persona">
          After either change below, the persona switcher can no longer sign in as it. To try them, sign out and create
          an account.
        </Alert>
      )}
      <Card>
        <Section title="Password">
          <PasswordForm />
        </Section>
      </Card>
      <Card>
        <Section
          title="Leave Hiregate"
          action={
            <DialogButton label="Delete my account" variant="subtle" color="red">
              {() => <DeleteAccountForm />}
            </DialogButton>
          }
        >
          <Text size="sm" c="dimmed">
            Your name, profile, files and letters are erased, and live applications are withdrawn.
          </Text>
        </Section>
      </Card>
    </Page>
  );
}
