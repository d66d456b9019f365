import { Card, Select, Switch, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useAttach } from "~/api/upload";
import { useWrite } from "~/api/useWrite";
import { type ProfileFragment, SeekingStatus } from "~/gql/graphql";
import { useSession } from "~/session/session";
import { Section } from "~/ui/Facts";
import { AmountInput, FieldRow, PayTerms } from "~/ui/fields";
import { FileField } from "~/ui/files";
import { Form } from "~/ui/Form";
import { optionsOf } from "~/ui/format";
import { useEditForm } from "~/ui/useEditForm";
import { blanksToNull } from "~/ui/values";
import { AboutInputs } from "./About";
import { CreateProfile, type ProfileValues, UpdateProfile, valuesOf } from "./profile";
import { Visibility } from "./Visibility";

export function ProfileForm({ profile }: { profile?: ProfileFragment | null }) {
  const create = useWrite(CreateProfile);
  const update = useWrite(UpdateProfile);
  const attach = useAttach();
  const form = useEditForm(valuesOf(profile, useSession().viewer?.user), profile?.updatedAt);

  async function submit(values: ProfileValues) {
    const sent = profile ? form.changes() : values;
    const input = {
      ...blanksToNull(sent),
      avatarId: await attach(sent, "avatarId"),
      resumeId: await attach(sent, "resumeId"),
    };
    await (profile
      ? update({ id: profile.id, input, ifUpdatedAt: form.version })
      : create({ input: { ...input, fullName: values.fullName } }));
    notifications.show({ color: "teal", message: "Your profile is saved." });
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Save profile">
      <Card>
        <Visibility form={form} profile={profile} />
      </Card>
      <Card>
        <Section title="About you">
          <AboutInputs form={form} />
          <FieldRow>
            <FileField kind="resume" label="Résumé" stored={profile?.resume} {...form.getInputProps("resumeId")} />
            <FileField kind="picture" label="Photo" stored={profile?.avatar} {...form.getInputProps("avatarId")} />
          </FieldRow>
          {profile?.resume && form.values.resumeId !== profile.resume.id && (
            <Text size="sm" c="dimmed">
              Applications that you have sent keep the résumé that went with them.
            </Text>
          )}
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
