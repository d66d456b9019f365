import { Anchor, Text } from "@mantine/core";
import { Link } from "react-router";
import { Page } from "~/ui/Page";
import { PersonaCards } from "./PersonaCards";

export function WelcomePage() {
  return (
    <Page title="One API, and each person sees only their part">
      <Text maw={720} c="dimmed">
        Hiregate is a GraphQL gateway for a recruiting marketplace. Access is declared once in its schema, and enforced
        by both the gateway and PostgreSQL. This app runs the same queries for everyone, and shows the buttons that the
        server says will work. Choose someone to be:
      </Text>
      <PersonaCards />
      <Text c="dimmed">
        Or{" "}
        <Anchor component={Link} to="/jobs">
          apply for a job
        </Anchor>{" "}
        as a guest, compare{" "}
        <Anchor component={Link} to="/personas">
          what each persona sees
        </Anchor>
        , or write queries in the <Anchor href="/playground">playground</Anchor>.
      </Text>
    </Page>
  );
}
