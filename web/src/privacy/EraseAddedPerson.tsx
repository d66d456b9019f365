import { graphql } from "~/gql";
import type { AddedPersonFragment } from "~/gql/graphql";
import { useEmployerIfAny } from "~/shell/Workspace";
import { DialogButton } from "~/ui/DialogButton";
import { EraseForm } from "./EraseForm";

graphql(`
  fragment AddedPerson on Candidate {
    id
    fullName
    employer {
      id
    }
  }
`);

/** For the admins of the employer that added the person. Anyone else's profile is their own to erase. */
export function EraseAddedPerson({ candidate }: { candidate: AddedPersonFragment }) {
  const employer = useEmployerIfAny();
  const offered = employer?.isAdmin && candidate.employer?.id === employer.id && candidate.fullName !== "Erased person";
  return (
    <DialogButton label="Erase" title="Erase this person" variant="subtle" color="red" hidden={!offered}>
      {(close) => <EraseForm who={{ id: candidate.id }} name={candidate.fullName ?? "This person"} onDone={close} />}
    </DialogButton>
  );
}
