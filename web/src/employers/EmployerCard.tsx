import { Alert } from "@mantine/core";
import { mayUpdate } from "~/access/access";
import { Masked } from "~/access/Masked";
import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { EmployerCardFragment } from "~/gql/graphql";
import { DialogButton } from "~/ui/DialogButton";
import { Fact, Facts, FileLink, Prose } from "~/ui/Facts";
import { joined, labelOf } from "~/ui/format";
import { RowCard } from "~/ui/RowCard";
import { EmployerForm } from "./EmployerForm";

graphql(`
  fragment EmployerCard on Employer {
    id
    name
    shortName
    status
    industry
    size
    city
    website
    intro
    rejectionReason
    verificationNote
    updatedAt
    verificationDocument {
      ...FileLink
    }
    access {
      ...RowAccess
    }
  }
`);

const MoveEmployer = graphql(`
  mutation MoveEmployer($id: ID!, $from: EmployerStatus!, $to: EmployerStatus!, $reason: String) {
    moveEmployer(id: $id, from: $from, to: $to, reason: $reason) {
      id
    }
  }
`);

const labels = {
  PENDING: "Submit for verification",
  ENDORSED: "Endorse",
  VERIFIED: "Verify",
  REJECTED: "Reject",
  SUSPENDED: "Suspend",
};

/** An employer as its own staff and the platform's reviewers see it. */
export function EmployerCard({ employer, to }: { employer: EmployerCardFragment; to?: string }) {
  const { id, status, industry, size } = employer;
  const move = useWrite(MoveEmployer);
  return (
    <RowCard
      title={employer.name}
      to={to}
      status={status}
      subtitle={joined(industry && labelOf(industry), size && labelOf(size), employer.city)}
      actions={
        <>
          <MoveButtons
            row={employer}
            name={employer.name}
            labels={labels}
            onMove={(next, reason) => move({ id, from: status, to: next, reason })}
          />
          {mayUpdate(employer, "name") && (
            <DialogButton label="Edit" title="Edit employer">
              {(close) => <EmployerForm employer={employer} onDone={close} />}
            </DialogButton>
          )}
        </>
      }
    >
      {status === "REJECTED" && employer.rejectionReason && (
        <Alert color="red" p="xs">
          {employer.rejectionReason}
        </Alert>
      )}
      <Prose>{employer.intro}</Prose>
      <Facts>
        <Fact label="Website">{employer.website}</Fact>
        <Fact label="Proof">
          <Masked row={employer} field="verificationDocument">
            {employer.verificationDocument && <FileLink file={employer.verificationDocument} />}
          </Masked>
        </Fact>
        <Fact label="Reviewer's note">
          <Masked row={employer} field="verificationNote" />
        </Fact>
      </Facts>
    </RowCard>
  );
}
