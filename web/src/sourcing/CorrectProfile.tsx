import { mayUpdate } from "~/access/access";
import { useAttach } from "~/api/upload";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { SourcedFragment } from "~/gql/graphql";
import { AboutInputs, aboutOf } from "~/seeker/About";
import { UpdateProfile } from "~/seeker/profile";
import { DialogButton } from "~/ui/DialogButton";
import { FileField } from "~/ui/files";
import { Form } from "~/ui/Form";
import { joined } from "~/ui/format";
import { Notice } from "~/ui/Notice";
import { useEditForm } from "~/ui/useEditForm";
import { blanksToNull } from "~/ui/values";

graphql(`
  fragment Sourced on Candidate {
    ...Candidate
    profileVisibility
    updatedAt
    employer {
      id
    }
  }
`);

/** An employer corrects the profile of someone whom it added. Anyone else's is their own. */
export function CorrectProfile({ candidate }: { candidate: SourcedFragment }) {
  return (
    <DialogButton
      label="Correct profile"
      title={joined("Correct profile", candidate.fullName)}
      hidden={!candidate.employer || !mayUpdate(candidate, "fullName")}
    >
      {(close) => <CorrectionForm candidate={candidate} onDone={close} />}
    </DialogButton>
  );
}

function CorrectionForm({ candidate, onDone }: { candidate: SourcedFragment; onDone: () => void }) {
  const update = useWrite(UpdateProfile);
  const attach = useAttach();
  const form = useEditForm(aboutOf(candidate), candidate.updatedAt);

  async function submit() {
    const sent = form.changes();
    const input = { ...blanksToNull(sent), resumeId: await attach(sent, "resumeId") };
    await update({ id: candidate.id, input, ifUpdatedAt: form.version });
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Save">
      <Notice color="indigo">Your company added this person. A correction shows on each of their applications.</Notice>
      <AboutInputs form={form} />
      <FileField kind="resume" label="Résumé" stored={candidate.resume} {...form.getInputProps("resumeId")} />
    </Form>
  );
}
