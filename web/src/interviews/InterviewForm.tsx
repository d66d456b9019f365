import { useQuery } from "@apollo/client/react";
import { MultiSelect, NumberInput, Select, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { InterviewMode } from "~/gql/graphql";
import { Members } from "~/team/members";
import { FieldRow } from "~/ui/fields";
import { Form } from "~/ui/Form";
import { optionsOf } from "~/ui/format";
import { useEveryPage } from "~/ui/paging";
import { blanksToNull, fromLocalInput } from "~/ui/values";

const CreateInterview = graphql(`
  mutation CreateInterview($input: CreateInterviewInput!) {
    createInterview(input: $input) {
      id
    }
  }
`);

interface Props {
  applicationId: string;
  employerId: string;
  round: number;
  onDone: () => void;
}

export function InterviewForm({ applicationId, employerId, round, onDone }: Props) {
  const create = useWrite(CreateInterview);
  const members = useEveryPage(useQuery(Members, { variables: { employerId } }));
  const colleagues = members.flatMap(({ user, isActive }) =>
    user && isActive ? [{ value: user.id, label: user.name }] : [],
  );
  const form = useForm({
    initialValues: {
      scheduledAt: "",
      durationMinutes: 60,
      mode: InterviewMode.Video,
      locationOrLink: "",
      interviewerIds: [] as string[],
    },
  });

  async function submit({ scheduledAt, ...rest }: typeof form.values) {
    await create({ input: { applicationId, round, scheduledAt: fromLocalInput(scheduledAt), ...blanksToNull(rest) } });
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Schedule">
      <TextInput label="Starts" type="datetime-local" required data-autofocus {...form.getInputProps("scheduledAt")} />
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
      <MultiSelect label="Interviewers" searchable data={colleagues} {...form.getInputProps("interviewerIds")} />
    </Form>
  );
}
