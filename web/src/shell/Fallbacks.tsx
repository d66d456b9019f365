import { Container } from "@mantine/core";
import { useRouteError } from "react-router";
import { Empty, Failed } from "~/ui/Loaded";
import { Page } from "~/ui/Page";

/** The server does not tell a hidden row from a missing one, so neither can this. */
export function NotFound() {
  return (
    <Page title="Not found">
      <Empty>There is nothing here, or nothing that you may see.</Empty>
    </Page>
  );
}

export function Crashed() {
  return (
    <Container size="xs" py="xl">
      <Failed error={useRouteError()} onRetry={() => location.reload()} />
    </Container>
  );
}
