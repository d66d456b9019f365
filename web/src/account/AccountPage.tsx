import { Alert, Card, Text } from "@mantine/core";
import { use } from "react";
import { usePersonas } from "~/demo/usePersonas";
import { DownloadMyData } from "~/privacy/DownloadMyData";
import { useSession } from "~/session/session";
import { settings } from "~/session/settings";
import { DialogButton } from "~/ui/DialogButton";
import { Section } from "~/ui/Facts";
import { Page } from "~/ui/Page";
import { Address } from "./Address";
import { DeleteAccountForm } from "./DeleteAccountForm";
import { MailPreferences } from "./MailPreferences";
import { NameForm } from "./NameForm";
import { PasswordForm } from "./PasswordForm";

export function AccountPage() {
  const { viewer, via } = useSession();
  const { current } = usePersonas();
  const { mail } = use(settings);
  return (
    <Page
      title="My account"
      description={`You sign in as ${viewer?.user.email}${via === "sign-on" ? ", with single sign-on" : ""}.`}
    >
      {current && (
        <Alert color="orange" title="This is a demo persona">
          If you change its password or address, or delete it, the persona switcher can no longer sign in as it. To try
          those, sign out and create an account.
        </Alert>
      )}
      <Card>
        <Section title="About you">{viewer && <NameForm user={viewer.user} />}</Section>
      </Card>
      {mail && (
        <>
          <Card>
            <Address />
          </Card>
          <Card>
            <Section title="Mail me when">
              <MailPreferences />
            </Section>
          </Card>
        </>
      )}
      {via !== "sign-on" && (
        <Card>
          <Section title="Password">
            <PasswordForm />
          </Section>
        </Card>
      )}
      <Card>
        <DownloadMyData />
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
