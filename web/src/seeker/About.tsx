import { NumberInput, Select, Textarea, TextInput } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import type { Attachment } from "~/api/upload";
import { type CandidateFragment, Education } from "~/gql/graphql";
import { SkillsInput } from "~/jobs/SkillsInput";
import { FieldRow } from "~/ui/fields";
import { optionsOf } from "~/ui/format";
import { numberOrBlank } from "~/ui/values";

/** The part of a profile that its owner fills in, be that the person or the employer that added them. */
export function aboutOf(profile: CandidateFragment | null | undefined) {
  return {
    fullName: profile?.fullName ?? "",
    email: profile?.email ?? "",
    phone: profile?.phone ?? "",
    city: profile?.city ?? "",
    currentTitle: profile?.currentTitle ?? "",
    currentEmployer: profile?.currentEmployer ?? "",
    experienceYears: numberOrBlank(profile?.experienceYears),
    education: profile?.education ?? null,
    summary: profile?.summary ?? "",
    skillIds: profile?.skills.map(({ id }) => id) ?? [],
    resumeId: (profile?.resume?.id ?? null) as Attachment,
  };
}

export function AboutInputs<Values extends ReturnType<typeof aboutOf>>({ form }: { form: UseFormReturnType<Values> }) {
  return (
    <>
      <FieldRow>
        <TextInput label="Full name" required {...form.getInputProps("fullName")} />
        <TextInput label="Email" inputMode="email" autoCapitalize="none" {...form.getInputProps("email")} />
        <TextInput label="Phone" type="tel" {...form.getInputProps("phone")} />
        <TextInput label="City" {...form.getInputProps("city")} />
      </FieldRow>
      <FieldRow>
        <TextInput label="Job title" {...form.getInputProps("currentTitle")} />
        <TextInput label="Works at" {...form.getInputProps("currentEmployer")} />
        <NumberInput
          label="Years of experience"
          min={0}
          allowDecimal={false}
          {...form.getInputProps("experienceYears")}
        />
        <Select label="Education" clearable data={optionsOf(Education)} {...form.getInputProps("education")} />
      </FieldRow>
      <Textarea label="Summary" rows={3} {...form.getInputProps("summary")} />
      <SkillsInput label="Skills" {...form.getInputProps("skillIds")} />
    </>
  );
}
