import { useQuery } from "@apollo/client/react";
import { CredentialCard } from "~/credentials/CredentialCard";
import { graphql } from "~/gql";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";

const CredentialQueue = graphql(`
  query CredentialQueue($after: String) {
    list: candidateCredentials(filter: { status: [PENDING] }, after: $after) {
      edges {
        node {
          ...CredentialCard
          candidate {
            id
            fullName
          }
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

export function CredentialQueuePage() {
  const query = useQuery(CredentialQueue);
  return (
    <Page title="Credentials" description="Licences and certificates that wait to be checked.">
      <Paged query={query} empty="Nothing waits to be checked.">
        {(credential) => <CredentialCard credential={credential} holder={credential.candidate.fullName} />}
      </Paged>
    </Page>
  );
}
