import { Group, Stack, Text, Title } from "@mantine/core";
import { Masked } from "~/access/Masked";
import { graphql } from "~/gql";
import type { CandidateFragment } from "~/gql/graphql";
import { InspectLink } from "~/inspector/InspectLink";
import { EraseAddedPerson } from "~/privacy/EraseAddedPerson";
import { Fact, Facts, Prose, Tags } from "~/ui/Facts";
import { FileLink, Picture } from "~/ui/files";
import { counted, formatDate, formatPay, joined, labelOf } from "~/ui/format";
import { useIsPast } from "~/ui/time";
import { dayOf } from "~/ui/values";

graphql(`
  fragment Candidate on Candidate {
    ...AddedPerson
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
    avatar {
      ...FileLink
    }
    resume {
      ...FileLink
    }
    skills {
      id
      name
    }
    credentials(filter: { status: [VERIFIED] }, first: 20) {
      nodes {
        id
        expiresAt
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
      <Picture file={candidate.avatar} name={candidate.fullName} size={48} />
      <Stack gap={0} miw={0} flex={1}>
        <Title order={2}>
          <Masked row={candidate} field="fullName" label="Anonymous profile" />
        </Title>
        <Text size="sm" c="dimmed">
          {joined(candidate.currentTitle, candidate.city, years != null && counted(years, "year"))}
        </Text>
      </Stack>
      <EraseAddedPerson candidate={candidate} />
      <InspectLink type="Candidate" id={candidate.id} />
    </Group>
  );
}

function Credential({ credentialType, expiresAt }: CandidateFragment["credentials"]["nodes"][number]) {
  const expired = useIsPast(expiresAt);
  return (
    <div>
      {credentialType?.name}
      {expiresAt && (
        <Text span inherit c={expired ? "red.9" : "dimmed"}>
          {" "}
          ({expired ? "expired" : "until"} {formatDate(dayOf(expiresAt))})
        </Text>
      )}
    </div>
  );
}

export function CandidateFacts({ candidate }: { candidate: CandidateFragment }) {
  const credentials = candidate.credentials.nodes;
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
        {credentials.length > 0 && (
          <Fact label="Verified credentials">
            {credentials.map((credential) => (
              <Credential key={credential.id} {...credential} />
            ))}
          </Fact>
        )}
      </Facts>
      <Prose>{candidate.summary}</Prose>
      <Tags of={candidate.skills} />
    </Stack>
  );
}
