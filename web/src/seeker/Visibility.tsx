import { Card, Grid, Group, Radio, Stack, Text, Title } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import type { ProfileFragment, ProfileVisibility } from "~/gql/graphql";
import { useSkills } from "~/jobs/SkillsInput";
import { Fact, Facts, Prose, Tags } from "~/ui/Facts";
import { Picture } from "~/ui/files";
import { counted, joined, labelOf } from "~/ui/format";
import type { ProfileValues } from "./profile";

// These words and the preview repeat the masks of Candidate in the schema. A browser test holds them to it.
const words: Record<ProfileVisibility, string> = {
  HIDDEN: "You are not in the talent pool.",
  LIMITED:
    "Verified employers see your job title, city, years of experience, education, skills and availability, which verified credentials you hold, and when your profile was made and last changed.",
  PUBLIC: "They see all of that, and also your name, photo, present employer and summary.",
};

interface Props {
  form: UseFormReturnType<ProfileValues>;
  profile?: ProfileFragment | null;
}

export function Visibility({ form, profile }: Props) {
  return (
    <Grid gap="lg">
      <Grid.Col span={{ base: 12, md: 6 }}>
        <Radio.Group
          label="Who can find you"
          labelProps={{ fz: "h2", fw: 650 }}
          {...form.getInputProps("profileVisibility")}
        >
          <Stack gap="sm" mt="xs">
            {Object.entries(words).map(([value, description]) => (
              <Radio key={value} value={value} label={labelOf(value)} description={description} />
            ))}
          </Stack>
        </Radio.Group>
        <Text size="xs" c="dimmed" mt="md">
          The pool never shows your email, phone, résumé or pay. Whatever you choose, an employer that you apply to sees
          what Public shows, and your credentials in full. Its admins also see your email, phone and current résumé, as
          its recruiters and the job's hiring managers do from screening on, even if it then turns you down. They see
          the résumé that you send, and so do those who interview you. The platform's staff see everything.
        </Text>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 6 }}>
        <Card component="section" aria-label="Preview" bg="gray.0" padding="md">
          <Text size="xs" c="dimmed" mb="xs">
            What an employer sees in the talent pool{form.isDirty() && ", once you save"}
          </Text>
          <Preview values={form.values} profile={profile} />
        </Card>
      </Grid.Col>
    </Grid>
  );
}

function Preview({ values, profile }: { values: ProfileValues; profile: Props["profile"] }) {
  const { skills } = useSkills();
  if (values.profileVisibility === "HIDDEN") return <Text size="sm">Nothing. No search finds you.</Text>;
  const named = values.profileVisibility === "PUBLIC" ? values : undefined;
  const credentials = profile?.shown.nodes.map(({ credentialType }) => credentialType?.name) ?? [];
  const years = values.experienceYears;
  return (
    <Stack gap="sm">
      <Group wrap="nowrap">
        <Picture
          file={named && named.avatarId === profile?.avatar?.id ? profile?.avatar : null}
          name={named?.fullName || null}
          size={48}
        />
        <Stack gap={0} miw={0}>
          <Title order={3}>{named?.fullName || "Anonymous profile"}</Title>
          <Text size="sm" c="dimmed">
            {joined(values.currentTitle, values.city, years !== "" && counted(years, "year"))}
          </Text>
        </Stack>
      </Group>
      <Facts>
        <Fact label="Availability">{labelOf(values.seekingStatus)}</Fact>
        <Fact label="Education">{values.education && labelOf(values.education)}</Fact>
        {named && <Fact label="Works at">{named.currentEmployer || null}</Fact>}
        {credentials.length > 0 && <Fact label="Verified credentials">{credentials.join(", ")}</Fact>}
      </Facts>
      <Prose>{named?.summary}</Prose>
      <Tags of={skills.filter(({ id }) => values.skillIds.includes(id))} />
    </Stack>
  );
}
