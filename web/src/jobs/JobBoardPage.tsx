import { useQuery } from "@apollo/client/react";
import { Badge, Card, Group, Stack, Text, Title } from "@mantine/core";
import { Link } from "react-router";
import { graphql } from "~/gql";
import { EmploymentType, WorkMode } from "~/gql/graphql";
import { useListParam, useSearch } from "~/ui/address";
import { Tags } from "~/ui/Facts";
import { EnumFilter, SearchInput } from "~/ui/fields";
import { Picture } from "~/ui/files";
import { ago, counted } from "~/ui/format";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { openJobs, payOf, termsOf } from "./job";
import { SkillsFilter } from "./SkillsInput";

const JobBoard = graphql(`
  query JobBoard($filter: JobFilter!, $after: String) {
    list: jobs(filter: $filter, orderBy: { field: PUBLISHED_AT, direction: DESC }, first: 12, after: $after) {
      totalCount
      edges {
        node {
          ...JobSummary
          isFeatured
          publishedAt
          employer {
            id
            logo {
              ...FileLink
            }
          }
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

export function JobBoardPage() {
  const [search, setSearch] = useSearch();
  const [workMode, setWorkMode] = useListParam("mode", WorkMode);
  const [employmentType, setEmploymentType] = useListParam("contract", EmploymentType);
  const [requiredSkillIds, setSkills] = useListParam("skills");
  const filter = { ...openJobs, search, workMode, employmentType, requiredSkillIds };
  const query = useQuery(JobBoard, { variables: { filter } });
  const total = query.data?.list?.totalCount;
  return (
    <Page title="Job board" description={total === undefined ? "Searching…" : counted(total, "open job")}>
      <Group gap="xs" align="flex-start">
        <SearchInput label="Search jobs" value={search} onSearch={setSearch} />
        <EnumFilter label="Work mode" of={WorkMode} value={workMode} onChange={setWorkMode} />
        <EnumFilter label="Contract" of={EmploymentType} value={employmentType} onChange={setEmploymentType} />
        <SkillsFilter value={requiredSkillIds} onChange={setSkills} />
      </Group>
      <Paged query={query} cols={{ base: 1, md: 2 }} empty="No job matches. Try fewer filters.">
        {(job) => (
          <Card component={Link} to={`/jobs/${job.id}`} className="pressable">
            <Group wrap="nowrap" align="flex-start">
              <Picture file={job.employer?.logo} name={job.employer?.name} radius="md" size={44} />
              <Stack gap={8} flex={1} miw={0}>
                <div>
                  <Group justify="space-between" gap="xs" wrap="nowrap" align="flex-start">
                    <Title order={2} miw={0}>
                      {job.title}
                    </Title>
                    {job.isFeatured && <Badge>Featured</Badge>}
                  </Group>
                  <Text size="sm">{job.employer?.name}</Text>
                  <Text size="sm" c="dimmed">
                    {termsOf(job)}
                  </Text>
                </div>
                <Tags of={job.requiredSkills} />
                <Group justify="space-between" gap={4}>
                  <Text size="sm" fw={600}>
                    {payOf(job)}
                  </Text>
                  <Text size="xs" c="dimmed">
                    {job.publishedAt && ago(job.publishedAt)}
                  </Text>
                </Group>
              </Stack>
            </Group>
          </Card>
        )}
      </Paged>
    </Page>
  );
}
