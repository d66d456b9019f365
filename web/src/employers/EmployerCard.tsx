import { mayUpdate } from "~/access/access";
import { Masked } from "~/access/Masked";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { EmployerCardFragment } from "~/gql/graphql";
import { DialogButton } from "~/ui/DialogButton";
import { Fact, Facts, Prose } from "~/ui/Facts";
import { FileLink, Picture } from "~/ui/files";
import { joined, labelOf } from "~/ui/format";
import { Linked } from "~/ui/Linked";
import { NoteButton } from "~/ui/NoteButton";
import { Notice } from "~/ui/Notice";
import { RowCard } from "~/ui/RowCard";
import { EmployerChange } from "./EmployerChange";
import { EmployerForm, UpdateEmployer } from "./EmployerForm";
import { EmployerMoves } from "./EmployerMoves";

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
    suspensionReason
    verificationNote
    restrictsOfferPay
    updatedAt
    logo {
      ...FileLink
    }
    verificationDocument {
      ...FileLink
    }
    revisions(first: 1) {
      nodes {
        ...EmployerChange
      }
    }
    access {
      ...RowAccess
    }
  }
`);

/** An employer as its own staff and the platform's reviewers see it. */
export function EmployerCard({ employer, to }: { employer: EmployerCardFragment; to?: string }) {
  const { id, name, status, industry, size, website, updatedAt } = employer;
  const update = useWrite(UpdateEmployer);
  return (
    <RowCard
      row={employer}
      picture={<Picture file={employer.logo} name={name} radius="md" size={44} />}
      title={name}
      to={to}
      status={status}
      subtitle={joined(industry && labelOf(industry), size && labelOf(size), employer.city)}
      actions={
        <>
          <EmployerMoves employer={employer} />
          <DialogButton label="Edit" title="Edit employer" hidden={!mayUpdate(employer, "name")}>
            {(close) => <EmployerForm employer={employer} onDone={close} />}
          </DialogButton>
          {mayUpdate(employer, "verificationNote") && (
            <NoteButton
              name={name}
              note={employer.verificationNote}
              version={updatedAt}
              onSave={(verificationNote, ifUpdatedAt) => update({ id, input: { verificationNote }, ifUpdatedAt })}
            />
          )}
        </>
      }
    >
      {status === "REJECTED" && employer.rejectionReason && (
        <Notice color="red" title="Why it was refused">
          {employer.rejectionReason}
        </Notice>
      )}
      {status === "SUSPENDED" && employer.suspensionReason && (
        <Notice color="red" title="Why it is suspended">
          {employer.suspensionReason}
        </Notice>
      )}
      {employer.revisions.nodes.map((revision) => (
        <EmployerChange key={revision.id} employer={employer} revision={revision} />
      ))}
      <Prose>{employer.intro}</Prose>
      <Facts>
        <Fact label="Website">{website && <Linked text={website} />}</Fact>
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
