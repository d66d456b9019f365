import { useQuery } from "@apollo/client/react";
import { Group, Select, type SelectProps } from "@mantine/core";
import { graphql } from "~/gql";
import type { JobChoiceFragment, JobFilter } from "~/gql/graphql";
import { useEmployer } from "~/shell/Workspace";
import { joined } from "~/ui/format";
import { useEveryPage } from "~/ui/paging";
import { Status } from "~/ui/Status";
import { Confidential } from "./Confidential";

graphql(`
  fragment JobChoice on Job {
    id
    title
    status
    isConfidential
    access {
      ...RowAccess
    }
  }
`);

const JobTitles = graphql(`
  query JobTitles($filter: JobFilter!, $after: String) {
    list: jobs(filter: $filter, orderBy: { field: TITLE }, first: 100, after: $after) {
      edges {
        node {
          ...JobChoice
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

/** Every one of the employer's jobs that passes a filter. */
export function useJobs(filter?: JobFilter) {
  const query = useQuery(JobTitles, { variables: { filter: { ...filter, employerId: useEmployer().id } } });
  return { jobs: useEveryPage(query), query };
}

/** Chooses one of some jobs. */
export function JobInput({ jobs, ...props }: SelectProps & { jobs: JobChoiceFragment[] }) {
  const byId = new Map(jobs.map((job) => [job.id, job]));
  return (
    <Select
      searchable
      data={jobs.map(({ id, title, isConfidential }) => ({
        value: id,
        label: joined(title, isConfidential && "Confidential"),
      }))}
      renderOption={({ option }) => {
        const job = byId.get(option.value);
        return (
          <Group gap={6}>
            {job?.title}
            {job && job.status !== "PUBLISHED" && <Status of={job.status} />}
            <Confidential of={job} />
          </Group>
        );
      }}
      {...props}
    />
  );
}

interface Props {
  value?: string;
  onChange: (jobId: string | undefined) => void;
  placeholder?: string;
}

/** Narrows a page to one of the employer's jobs. */
export function JobSelect({ value, onChange, placeholder = "All jobs" }: Props) {
  const { jobs, query } = useJobs();
  return (
    <JobInput
      jobs={jobs}
      aria-label="Job"
      placeholder={placeholder}
      w={240}
      clearable
      value={value ?? null}
      error={query.error && "The jobs could not be loaded."}
      onChange={(id) => onChange(id ?? undefined)}
    />
  );
}
