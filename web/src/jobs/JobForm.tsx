import { NumberInput, Select, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { Education, EmploymentType, type JobDetailsFragment, WorkMode } from "~/gql/graphql";
import { AmountInput, FieldRow, PayTerms } from "~/ui/fields";
import { Form } from "~/ui/Form";
import { optionsOf } from "~/ui/format";
import { blanksToNull, numberOrBlank, payTermsOf } from "~/ui/values";
import { SkillsInput } from "./SkillsInput";

const CreateJob = graphql(`
  mutation CreateJob($input: CreateJobInput!) {
    createJob(input: $input) {
      id
    }
  }
`);

const UpdateJob = graphql(`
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
  job?: JobDetailsFragment;
  onDone: () => void;
}) {
  const create = useWrite(CreateJob);
  const update = useWrite(UpdateJob);
  // The version that the form began with: a colleague's edit since then is a conflict, and is not overwritten.
  const [ifUpdatedAt] = useState(job?.updatedAt);
  const form = useForm({
    initialValues: {
      title: job?.title ?? "",
      department: job?.department ?? "",
      city: job?.city ?? "",
      workMode: job?.workMode ?? WorkMode.Onsite,
      employmentType: job?.employmentType ?? EmploymentType.FullTime,
      salaryMin: job?.salaryMin ?? "",
      salaryMax: job?.salaryMax ?? "",
      ...payTermsOf(job),
      experienceMinYears: numberOrBlank(job?.experienceMinYears),
      educationMin: job?.educationMin ?? null,
      description: job?.description ?? "",
      requirements: job?.requirements ?? "",
      requiredSkillIds: job?.requiredSkills.map(({ id }) => id) ?? [],
    },
  });

  async function submit({ title, ...rest }: typeof form.values) {
    const input = { title, ...blanksToNull(rest) };
    await (job ? update({ id: job.id, input, ifUpdatedAt }) : create({ input: { ...input, employerId } }));
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Save">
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
    </Form>
  );
}
