import { Anchor, Card, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useLocation, useNavigate } from "react-router";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { useSession } from "~/session/session";
import { SignInPage } from "~/session/SignInPage";
import { Form } from "~/ui/Form";
import { Empty } from "~/ui/Loaded";
import { Page } from "~/ui/Page";

const AcceptInvitation = graphql(`
  mutation AcceptInvitation($token: String!) {
    acceptInvitation(token: $token) {
      id
      employer {
        id
      }
    }
  }
`);

export function JoinPage() {
  const { viewer, switchTo } = useSession();
  const token = useLocation().hash.slice(1);
  const here = `/join#${token}`;
  const accept = useWrite(AcceptInvitation);
  const navigate = useNavigate();
  const form = useForm();

  async function submit() {
    const seat = (await accept({ token }))?.acceptInvitation;
    if (seat) await navigate(`/employers/${seat.employer.id}/pipeline`, { replace: true });
  }

  if (token && !viewer) return <SignInPage returnTo={here} invitationToken={token} />;
  return (
    <Page title="Join a team" description="An invitation works only for the address that it was sent to.">
      {token ? (
        <Card maw={480}>
          <Form form={form} onSubmit={submit} submitLabel="Accept invitation">
            <Text size="sm">
              You are signed in as {viewer?.user.email}.{" "}
              <Anchor component="button" type="button" inherit onClick={() => switchTo(null, here)}>
                Use another account
              </Anchor>
            </Text>
          </Form>
        </Card>
      ) : (
        <Empty>This link is incomplete. Open the whole link from your invitation.</Empty>
      )}
    </Page>
  );
}
