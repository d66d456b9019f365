import { Avatar, Group, Stack, Text, Title } from "@mantine/core";
import { Masked } from "~/access/Masked";
import { graphql } from "~/gql";
import type { CandidateFragment } from "~/gql/graphql";
import { Fact, Facts, FileLink, Prose, Tags } from "~/ui/Facts";
import { counted, formatPay, joined, labelOf } from "~/ui/format";

graphql(`
  fragment Candidate on Candidate {
    id
    fullName
    email
    phone
    city
    currentTitle
    currentEmployer
    experienceYears
    education
    summary
    seekingStatus
    expectedSalaryMin
    expectedSalaryMax
    currency
    salaryPeriod
    resume {
      ...FileLink
    }
    skills {
      id
      name
    }
    credentials(filter: { status: [VERIFIED] }, first: 10) {
      nodes {
        id
        credentialType {
          id
          name
        }
      }
    }
    access {
      ...RowAccess
    }
  }
`);

export function CandidateHeading({ candidate }: { candidate: CandidateFragment }) {
  const years = candidate.experienceYears;
  return (
    <Group wrap="nowrap">
      <Avatar
        name={candidate.fullName ?? undefined}
        color={candidate.fullName ? "initials" : "gray"}
        size={48}
        aria-hidden
      />
      <Stack gap={0} miw={0}>
        <Title order={2}>
          <Masked row={candidate} field="fullName" label="Anonymous profile" />
        </Title>
        <Text size="sm" c="dimmed">
          {joined(candidate.currentTitle, candidate.city, years != null && counted(years, "year"))}
        </Text>
      </Stack>
    </Group>
  );
}

export function CandidateFacts({ candidate }: { candidate: CandidateFragment }) {
  const credentials = candidate.credentials.nodes.map(({ credentialType }) => credentialType?.name);
  return (
    <Stack gap="md">
      <Facts>
        <Fact label="Email">
          <Masked row={candidate} field="email" />
        </Fact>
        <Fact label="Phone">
          <Masked row={candidate} field="phone" />
        </Fact>
        <Fact label="Works at">
          <Masked row={candidate} field="currentEmployer" />
        </Fact>
        <Fact label="Expected pay">
          <Masked row={candidate} field="expectedSalaryMin">
            {formatPay(candidate, candidate.expectedSalaryMin, candidate.expectedSalaryMax)}
          </Masked>
        </Fact>
        <Fact label="Education">{candidate.education && labelOf(candidate.education)}</Fact>
        <Fact label="Current résumé">
          <Masked row={candidate} field="resume">
            {candidate.resume && <FileLink file={candidate.resume} />}
          </Masked>
        </Fact>
        {credentials.length > 0 && <Fact label="Verified credentials">{credentials.join(", ")}</Fact>}
      </Facts>
      <Prose>{candidate.summary}</Prose>
      <Tags of={candidate.skills} />
    </Stack>
  );
}
