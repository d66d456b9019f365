import { mayUpdate } from "~/access/access";
import { Masked } from "~/access/Masked";
import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { CredentialCardFragment } from "~/gql/graphql";
import { ConfirmButton, DialogButton } from "~/ui/DialogButton";
import { Fact, Facts, FileLink } from "~/ui/Facts";
import { formatDate, joined } from "~/ui/format";
import { RowCard } from "~/ui/RowCard";
import { dayOf } from "~/ui/values";
import { CredentialForm } from "./CredentialForm";

graphql(`
  fragment CredentialCard on CandidateCredential {
    id
    status
    level
    certificateNo
    issuedAt
    expiresAt
    isExpiring
    updatedAt
    certificate {
      ...FileLink
    }
    credentialType {
      id
      name
      issuer
    }
    access {
      ...RowAccess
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

const DeleteCredential = graphql(`
  mutation DeleteCredential($id: ID!) {
    deleteCandidateCredential(id: $id) {
      deletedId
    }
  }
`);

const labels = { VERIFIED: "Verify", REJECTED: "Reject" };

/** A credential as its holder and the platform's reviewers see it. */
export function CredentialCard({ credential, holder }: { credential: CredentialCardFragment; holder?: string | null }) {
  const { id, credentialType, expiresAt } = credential;
  const move = useWrite(MoveCredential);
  const remove = useWrite(DeleteCredential);
  return (
    <RowCard
      title={joined(credentialType?.name, credential.level)}
      subtitle={holder}
      status={credential.status}
      actions={
        <>
          <MoveButtons
            row={credential}
            labels={labels}
            onMove={(to) => move({ id, to, ifUpdatedAt: credential.updatedAt })}
          />
          {mayUpdate(credential, "certificateNo") && (
            <DialogButton label="Edit" title="Edit credential">
              {(close) => <CredentialForm credential={credential} onDone={close} />}
            </DialogButton>
          )}
          {credential.access.canDelete && (
            <ConfirmButton label="Delete" question={`Delete ${credentialType?.name}?`} action={() => remove({ id })} />
          )}
        </>
      }
    >
      <Facts>
        <Fact label="Issuer">{credentialType?.issuer}</Fact>
        <Fact label="Number">
          <Masked row={credential} field="certificateNo" />
        </Fact>
        <Fact label="Valid until">
          {expiresAt && joined(formatDate(dayOf(expiresAt)), credential.isExpiring && "expires soon")}
        </Fact>
        <Fact label="Copy">
          <Masked row={credential} field="certificate">
            {credential.certificate && <FileLink file={credential.certificate} />}
          </Masked>
        </Fact>
      </Facts>
    </RowCard>
  );
}
