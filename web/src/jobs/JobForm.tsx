import { NumberInput, Select, Switch, Textarea, TextInput } from "@mantine/core";
import { mayUpdate } from "~/access/access";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { Education, EmploymentType, type PostingFragment, WorkMode } from "~/gql/graphql";
import { pendingOf } from "~/revisions/Revision";
import { AmountInput, FieldRow, PayTerms, TimeInput } from "~/ui/fields";
import { Form } from "~/ui/Form";
import { optionsOf } from "~/ui/format";
import { Notice } from "~/ui/Notice";
import { useEditForm } from "~/ui/useEditForm";
import { blanksToNull, fromLocalInput, numberOrBlank, payTermsOf, toLocalInput } from "~/ui/values";
import { whoSeesIt } from "./Confidential";
import { CredentialsInput } from "./CredentialsInput";
import { SkillsInput } from "./SkillsInput";

const CreateJob = graphql(`
  mutation CreateJob($input: CreateJobInput!) {
    createJob(input: $input) {
      id
    }
  }
`);

export const UpdateJob = graphql(`
  mutation UpdateJob($id: ID!, $input: UpdateJobInput!, $ifUpdatedAt: DateTime) {
    updateJob(id: $id, input: $input, ifUpdatedAt: $ifUpdatedAt) {
      ...JobDetails
    }
  }
`);

export function JobForm({
  employerId,
  job,
  onDone,
}: {
  employerId: string;
  job?: PostingFragment;
  onDone: () => void;
}) {
  const create = useWrite(CreateJob);
  const update = useWrite(UpdateJob);
  const text = job && (pendingOf(job) ?? job);
  const form = useEditForm(
    {
      title: text?.title ?? "",
      department: text?.department ?? "",
      city: text?.city ?? "",
      workMode: text?.workMode ?? WorkMode.Onsite,
      employmentType: text?.employmentType ?? EmploymentType.FullTime,
      salaryMin: text?.salaryMin ?? "",
      salaryMax: text?.salaryMax ?? "",
      ...payTermsOf(text),
      experienceMinYears: numberOrBlank(text?.experienceMinYears),
      educationMin: text?.educationMin ?? null,
      description: text?.description ?? "",
      requirements: text?.requirements ?? "",
      requiredSkillIds: text?.requiredSkills.map(({ id }) => id) ?? [],
      requiredCredentialIds: text?.requiredCredentials.map(({ id }) => id) ?? [],
      headcount: job?.headcount ?? 1,
      expiresAt: toLocalInput(job?.expiresAt),
      isConfidential: job?.isConfidential ?? false,
    },
    job?.updatedAt,
  );

  async function submit(values: typeof form.values) {
    const sent = job ? form.changes() : values;
    const input = blanksToNull({ ...sent, expiresAt: fromLocalInput(sent.expiresAt) });
    await (job
      ? update({ id: job.id, input, ifUpdatedAt: form.version })
      : create({ input: { ...input, employerId, title: values.title } }));
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Save">
      {(job?.status === "PUBLISHED" || job?.status === "PAUSED") && !mayUpdate(job, "reviewNote") && (
        <Notice color="indigo">
          The closing date and the number of openings change at once. Any other change waits for the platform's review,
          and until then people see the present text.
        </Notice>
      )}
      <TextInput label="Title" required data-autofocus {...form.getInputProps("title")} />
      <FieldRow>
        <TextInput label="Department" {...form.getInputProps("department")} />
        <TextInput label="City" {...form.getInputProps("city")} />
        <Select
          label="Work mode"
          allowDeselect={false}
          data={optionsOf(WorkMode)}
          {...form.getInputProps("workMode")}
        />
        <Select
          label="Contract"
          allowDeselect={false}
          data={optionsOf(EmploymentType)}
          {...form.getInputProps("employmentType")}
        />
      </FieldRow>
      <FieldRow>
        <AmountInput label="Pay from" {...form.getInputProps("salaryMin")} />
        <AmountInput label="Pay up to" {...form.getInputProps("salaryMax")} />
        <PayTerms form={form} />
      </FieldRow>
      <Textarea label="Description" rows={4} {...form.getInputProps("description")} />
      <Textarea label="Requirements" rows={3} {...form.getInputProps("requirements")} />
      <FieldRow>
        <NumberInput
          label="Years of experience"
          min={0}
          allowDecimal={false}
          {...form.getInputProps("experienceMinYears")}
        />
        <Select label="Education" clearable data={optionsOf(Education)} {...form.getInputProps("educationMin")} />
      </FieldRow>
      <SkillsInput label="Skills" {...form.getInputProps("requiredSkillIds")} />
      <CredentialsInput label="Licences and certificates" {...form.getInputProps("requiredCredentialIds")} />
      <FieldRow>
        <NumberInput label="Openings" required min={1} allowDecimal={false} {...form.getInputProps("headcount")} />
        <TimeInput label="Closing date" {...form.getInputProps("expiresAt")} />
      </FieldRow>
      {!job && (
        <Switch
          label="Confidential"
          description={`${whoSeesIt} You keep access, and add colleagues under “Team and questions”.`}
          {...form.getInputProps("isConfidential", { type: "checkbox" })}
        />
      )}
    </Form>
  );
}
