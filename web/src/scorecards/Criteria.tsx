import { Textarea } from "@mantine/core";
import { mayUpdate } from "~/access/access";
import { FieldError } from "~/api/errors";
import { useWrite } from "~/api/useWrite";
import type { JobSetupFragment } from "~/gql/graphql";
import { UpdateJob } from "~/jobs/JobForm";
import { DialogButton } from "~/ui/DialogButton";
import { Section, Tags } from "~/ui/Facts";
import { Form } from "~/ui/Form";
import { Empty } from "~/ui/Loaded";
import { useEditForm } from "~/ui/useEditForm";
import { linesOf } from "~/ui/values";

// A scorecard's ratings are read as one page.
const mostCriteria = 100;

export function Criteria({ job }: { job: JobSetupFragment }) {
  return (
    <Section
      title="Scorecard criteria"
      action={
        <DialogButton label="Edit criteria" hidden={!mayUpdate(job, "scorecardCriteria")}>
          {(close) => <CriteriaForm job={job} onDone={close} />}
        </DialogButton>
      }
    >
      {job.scorecardCriteria.length === 0 && <Empty>None, so interviewers give an overall rating only.</Empty>}
      <Tags of={job.scorecardCriteria.map((name) => ({ id: name, name }))} />
    </Section>
  );
}

function CriteriaForm({ job, onDone }: { job: JobSetupFragment; onDone: () => void }) {
  const update = useWrite(UpdateJob);
  const form = useEditForm({ scorecardCriteria: job.scorecardCriteria.join("\n") }, job.updatedAt);

  async function submit(values: typeof form.values) {
    const scorecardCriteria = linesOf(values.scorecardCriteria);
    if (scorecardCriteria.length > mostCriteria) {
      throw new FieldError("scorecardCriteria", `Give at most ${mostCriteria} criteria.`);
    }
    await update({ id: job.id, input: { scorecardCriteria }, ifUpdatedAt: form.version });
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Save">
      <Textarea
        label="Criteria"
        description="One on each line. Interviewers rate each from 1 to 5, and scorecards that are in keep their ratings."
        rows={6}
        data-autofocus
        {...form.getInputProps("scorecardCriteria")}
      />
    </Form>
  );
}
