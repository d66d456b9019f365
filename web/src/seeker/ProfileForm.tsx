import { Card, NumberInput, Radio, Select, Stack, Switch, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { useUpload } from "~/api/upload";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { Education, type ProfileFragment, ProfileVisibility, SeekingStatus } from "~/gql/graphql";
import { SkillsInput } from "~/jobs/SkillsInput";
import { useSession } from "~/session/session";
import { FileLink, Section } from "~/ui/Facts";
import { AmountInput, FieldRow, PayTerms, ResumeInput } from "~/ui/fields";
import { Form } from "~/ui/Form";
import { labelOf, optionsOf } from "~/ui/format";
import { blanksToNull, numberOrBlank, payTermsOf } from "~/ui/values";

graphql(`
  fragment Profile on Candidate {
    ...Candidate
    profileVisibility
    shareSalary
  }
`);

const CreateProfile = graphql(`
  mutation CreateProfile($input: CreateCandidateInput!) {
    createCandidate(input: $input) {
      id
    }
  }
`);

const UpdateProfile = graphql(`
  mutation UpdateProfile($id: ID!, $input: UpdateCandidateInput!) {
    updateCandidate(id: $id, input: $input) {
      ...Profile
    }
  }
`);

const visibilities: Record<ProfileVisibility, string> = {
  HIDDEN: "Only employers that you apply to can find you.",
  LIMITED: "Verified employers see your skills and experience, but not your name, employer or summary.",
  PUBLIC: "Verified employers see your name too. Your contact details stay hidden until you apply.",
};

export function ProfileForm({ profile }: { profile?: ProfileFragment | null }) {
  const user = useSession().viewer?.user;
  const create = useWrite(CreateProfile);
  const update = useWrite(UpdateProfile);
  const upload = useUpload();
  const form = useForm({
    initialValues: {
      fullName: profile?.fullName ?? user?.name ?? "",
      email: (profile ? profile.email : user?.email) ?? "",
      phone: profile?.phone ?? "",
      city: profile?.city ?? "",
      currentTitle: profile?.currentTitle ?? "",
      currentEmployer: profile?.currentEmployer ?? "",
      experienceYears: numberOrBlank(profile?.experienceYears),
      education: profile?.education ?? null,
      summary: profile?.summary ?? "",
      skillIds: profile?.skills.map(({ id }) => id) ?? [],
      resume: null as File | null,
      expectedSalaryMin: profile?.expectedSalaryMin ?? "",
      expectedSalaryMax: profile?.expectedSalaryMax ?? "",
      ...payTermsOf(profile),
      shareSalary: profile?.shareSalary ?? false,
      seekingStatus: profile?.seekingStatus ?? SeekingStatus.Open,
      profileVisibility: profile?.profileVisibility ?? ProfileVisibility.Hidden,
    },
  });

  async function submit({ fullName, resume, ...rest }: typeof form.values) {
    const input = { fullName, ...blanksToNull(rest), resumeId: await upload(resume) };
    await (profile ? update({ id: profile.id, input }) : create({ input }));
    form.setFieldValue("resume", null);
    notifications.show({ color: "teal", message: "Your profile is saved." });
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Save profile">
      <Card>
        <Radio.Group
          label="Who can find you"
          labelProps={{ fz: "h2", fw: 650 }}
          {...form.getInputProps("profileVisibility")}
        >
          <Stack gap="sm" mt="xs">
            {Object.entries(visibilities).map(([value, description]) => (
              <Radio key={value} value={value} label={labelOf(value)} description={description} />
            ))}
          </Stack>
        </Radio.Group>
      </Card>
      <Card>
        <Section title="About you">
          <FieldRow>
            <TextInput label="Full name" required {...form.getInputProps("fullName")} />
            <TextInput label="Email" type="email" {...form.getInputProps("email")} />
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
          <ResumeInput
            description={profile?.resume && <FileLink file={profile.resume} />}
            {...form.getInputProps("resume")}
          />
        </Section>
      </Card>
      <Card>
        <Section title="What you look for">
          <FieldRow>
            <Select
              label="Availability"
              allowDeselect={false}
              data={optionsOf(SeekingStatus)}
              {...form.getInputProps("seekingStatus")}
            />
            <AmountInput label="Pay from" {...form.getInputProps("expectedSalaryMin")} />
            <AmountInput label="Pay up to" {...form.getInputProps("expectedSalaryMax")} />
            <PayTerms form={form} />
          </FieldRow>
          <Switch
            mt="xs"
            label="Show the pay to employers that I apply to"
            {...form.getInputProps("shareSalary", { type: "checkbox" })}
          />
        </Section>
      </Card>
    </Form>
  );
}
