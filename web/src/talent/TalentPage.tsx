import { useQuery } from "@apollo/client/react";
import { Card, Group, Stack } from "@mantine/core";
import { graphql } from "~/gql";
import { SeekingStatus } from "~/gql/graphql";
import { SkillsFilter } from "~/jobs/SkillsInput";
import { ExportButton } from "~/sheets/ExportButton";
import { useEmployer } from "~/shell/Workspace";
import { CorrectProfile } from "~/sourcing/CorrectProfile";
import { InviteToApply } from "~/sourcing/InviteToApply";
import { useListParam, useSearch } from "~/ui/address";
import { EnumFilter, SearchInput } from "~/ui/fields";
import { counted } from "~/ui/format";
import { Closed } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { CandidateFacts, CandidateHeading } from "./Candidate";

const TalentPool = graphql(`
  query TalentPool($filter: CandidateFilter!, $after: String) {
    list: candidates(filter: $filter, first: 12, after: $after) {
      totalCount
      edges {
        node {
          ...Sourced
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

export function TalentPage() {
  const { status, name, isPlatform } = useEmployer();
  if (status === "VERIFIED" || isPlatform) return <Pool />;
  return (
    <Page title="Talent pool">
      <Closed>The pool is open only to verified employers. See Company for where {name} stands.</Closed>
    </Page>
  );
}

/** Candidates belong to no employer, so this list has no `employerId`. The client's header confines it. */
function Pool() {
  const { isPlatform } = useEmployer();
  const [search, setSearch] = useSearch();
  const [seekingStatus, setSeekingStatus] = useListParam("availability", SeekingStatus);
  const [skillIds, setSkillIds] = useListParam("skills");
  const filter = { search, seekingStatus, skillIds };
  const query = useQuery(TalentPool, { variables: { filter } });
  const total = query.data?.list?.totalCount;
  return (
    <Page
      title="Talent pool"
      description={
        total === undefined ? "Searching…" : `${counted(total, "profile")}. Each person decides how much you see.`
      }
      actions={<ExportButton list="candidates" filter={filter} />}
    >
      <Group gap="xs" align="flex-start">
        <SearchInput label="Search people" value={search} onSearch={setSearch} />
        <EnumFilter label="Availability" of={SeekingStatus} value={seekingStatus} onChange={setSeekingStatus} />
        <SkillsFilter value={skillIds} onChange={setSkillIds} />
      </Group>
      <Paged query={query} cols={{ base: 1, md: 2 }} empty="Nobody matches. What a person hides is never searched.">
        {(candidate) => (
          <Card component="article">
            <Stack>
              <CandidateHeading candidate={candidate} />
              <CandidateFacts candidate={candidate} />
              <Group gap={6}>
                {!isPlatform && <InviteToApply candidate={candidate} />}
                <CorrectProfile candidate={candidate} />
              </Group>
            </Stack>
          </Card>
        )}
      </Paged>
    </Page>
  );
}
