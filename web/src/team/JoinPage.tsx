import { Card, Text } from "@mantine/core";
import { useLocation, useNavigate } from "react-router";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { useSession } from "~/session/session";
import { ActionButton } from "~/ui/ActionButton";
import { Page } from "~/ui/Page";

const AcceptInvitation = graphql(`
  mutation AcceptInvitation($token: String!) {
    acceptInvitation(token: $token) {
      id
    }
  }
`);

export function JoinPage() {
  const token = useLocation().hash.slice(1);
  const accept = useWrite(AcceptInvitation);
  const navigate = useNavigate();
  return (
    <Page title="Join a team">
      <Card>
        <Text>
          An invitation works only for the address that it was made for. You are signed in as{" "}
          {useSession().viewer?.user.email}.
        </Text>
        <ActionButton
          size="sm"
          mt="md"
          mr="auto"
          action={() => accept({ token }).then(() => navigate("/", { replace: true }))}
        >
          Accept invitation
        </ActionButton>
      </Card>
    </Page>
  );
}
