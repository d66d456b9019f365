import { MultiSelect, NumberInput, Select, Text, TextInput } from "@mantine/core";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { type InterviewCardFragment, InterviewMode } from "~/gql/graphql";
import { useColleagues } from "~/team/members";
import { FieldRow, TimeInput } from "~/ui/fields";
import { Form } from "~/ui/Form";
import { optionsOf } from "~/ui/format";
import { Notice } from "~/ui/Notice";
import { useIsPast } from "~/ui/time";
import { useEditForm } from "~/ui/useEditForm";
import { blanksToNull, fromLocalInput, toLocalInput } from "~/ui/values";
import { showWarnings } from "./showWarnings";

const CreateInterview = graphql(`
  mutation CreateInterview($input: CreateInterviewInput!) {
    createInterview(input: $input) {
      id
      warnings
    }
  }
`);

export const UpdateInterview = graphql(`
  mutation UpdateInterview($id: ID!, $input: UpdateInterviewInput!, $ifUpdatedAt: DateTime) {
    updateInterview(id: $id, input: $input, ifUpdatedAt: $ifUpdatedAt) {
      ...InterviewCard
      warnings
    }
  }
`);

type Props = { employerId: string; onDone: () => void } & (
  | { interview: InterviewCardFragment; first?: never }
  | { interview?: never; first: { applicationId: string; round: number } }
);

/** Books an interview, or changes the arrangements for one. */
export function InterviewForm({ employerId, interview, first, onDone }: Props) {
  const create = useWrite(CreateInterview);
  const update = useWrite(UpdateInterview);
  const booked = interview?.interviewers ?? [];
  const colleagues = useColleagues(employerId, booked);
  const form = useEditForm(
    {
      scheduledAt: toLocalInput(interview?.scheduledAt),
      durationMinutes: interview?.durationMinutes ?? 60,
      mode: interview?.mode ?? InterviewMode.Video,
      locationOrLink: interview?.locationOrLink ?? "",
      interviewerIds: booked.map(({ id }) => id),
    },
    interview?.updatedAt,
  );
  const isPast = useIsPast(form.changes().scheduledAt);

  async function submit({ scheduledAt, ...rest }: typeof form.values) {
    if (interview) {
      const changes = form.changes();
      const input = blanksToNull({ ...changes, scheduledAt: fromLocalInput(changes.scheduledAt) });
      showWarnings((await update({ id: interview.id, input, ifUpdatedAt: form.version }))?.updateInterview);
    } else {
      const input = { ...first, scheduledAt: fromLocalInput(scheduledAt), ...blanksToNull(rest) };
      showWarnings((await create({ input }))?.createInterview);
    }
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel={interview ? "Save" : "Schedule"}>
      <TimeInput label="Starts" required data-autofocus {...form.getInputProps("scheduledAt")} />
      {isPast && <Notice>That time has already passed.</Notice>}
      <FieldRow>
        <NumberInput
          label="Minutes"
          required
          min={5}
          step={15}
          allowDecimal={false}
          {...form.getInputProps("durationMinutes")}
        />
        <Select label="How" allowDeselect={false} data={optionsOf(InterviewMode)} {...form.getInputProps("mode")} />
      </FieldRow>
      <TextInput label="Room, link or number" {...form.getInputProps("locationOrLink")} />
      <MultiSelect
        label="Interviewers"
        description="A viewer can open the résumé only if they are also on the job's hiring team."
        searchable
        data={colleagues}
        {...form.getInputProps("interviewerIds")}
      />
      <Text size="sm" c="dimmed">
        The applicant and the interviewers are told of the time and place.
      </Text>
    </Form>
  );
}
