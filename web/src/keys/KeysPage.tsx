import { useQuery } from "@apollo/client/react";
import { mayAddTo } from "~/access/access";
import { graphql } from "~/gql";
import { useEmployer } from "~/shell/Workspace";
import { DialogButton } from "~/ui/DialogButton";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { KeyCard } from "./KeyCard";
import { KeyForm } from "./KeyForm";

const KeyList = graphql(`
  query KeyList($employerId: ID!, $after: String) {
    list: apiKeys(filter: { employerId: $employerId }, after: $after) {
      edges {
        node {
          ...KeyCard
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

export function KeysPage() {
  const employer = useEmployer();
  const query = useQuery(KeyList, { variables: { employerId: employer.id } });
  return (
    <Page
      title="API keys"
      description="A key lets a program, such as a nightly sync, work here under its own name. It cannot add keys or people."
      actions={
        mayAddTo(employer, "apiKeys") && (
          <DialogButton label="New key" variant="filled" size="sm">
            {() => <KeyForm employerId={employer.id} />}
          </DialogButton>
        )
      }
    >
      <Paged query={query} empty="No keys yet.">
        {(key) => <KeyCard apiKey={key} />}
      </Paged>
    </Page>
  );
}
