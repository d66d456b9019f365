import { useQuery } from "@apollo/client/react";
import { Masked } from "~/access/Masked";
import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { Fact, Facts, FileLink } from "~/ui/Facts";
import { formatDate, joined } from "~/ui/format";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { RowCard } from "~/ui/RowCard";

const CredentialQueue = graphql(`
  query CredentialQueue($after: String) {
    list: candidateCredentials(filter: { status: [PENDING] }, after: $after) {
      edges {
        node {
          id
          status
          level
          certificateNo
          expiresAt
          updatedAt
          certificate {
            ...FileLink
          }
          credentialType {
            id
            name
            issuer
          }
          candidate {
            id
            fullName
          }
          access {
            ...RowAccess
          }
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const MoveCredential = graphql(`
  mutation MoveCredential($id: ID!, $to: CredentialStatus!, $ifUpdatedAt: DateTime!) {
    moveCandidateCredential(id: $id, to: $to, ifUpdatedAt: $ifUpdatedAt) {
      id
    }
  }
`);

const labels = { VERIFIED: "Verify", REJECTED: "Reject" };

export function CredentialQueuePage() {
  const query = useQuery(CredentialQueue);
  const move = useWrite(MoveCredential);
  return (
    <Page title="Credentials" description="Licences and certificates that wait to be checked.">
      <Paged query={query} empty="Nothing waits to be checked.">
        {(credential) => (
          <RowCard
            title={joined(credential.credentialType?.name, credential.level)}
            subtitle={credential.candidate.fullName}
            actions={
              <MoveButtons
                row={credential}
                labels={labels}
                onMove={(to) => move({ id: credential.id, to, ifUpdatedAt: credential.updatedAt })}
              />
            }
          >
            <Facts>
              <Fact label="Issuer">{credential.credentialType?.issuer}</Fact>
              <Fact label="Number">
                <Masked row={credential} field="certificateNo" />
              </Fact>
              <Fact label="Valid until">{credential.expiresAt && formatDate(credential.expiresAt)}</Fact>
              <Fact label="Copy">
                <Masked row={credential} field="certificate">
                  {credential.certificate && <FileLink file={credential.certificate} />}
                </Masked>
              </Fact>
            </Facts>
          </RowCard>
        )}
      </Paged>
    </Page>
  );
}
