import { useQuery } from "@apollo/client/react";
import { MultiSelect, type MultiSelectProps } from "@mantine/core";
import { graphql } from "~/gql";
import { useEveryPage } from "~/ui/paging";
import { namedOptions } from "~/ui/values";

const Skills = graphql(`
  query Skills($after: String) {
    list: skills(first: 100, after: $after) {
      edges {
        node {
          id
          name
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

export function useSkills() {
  const query = useQuery(Skills, { fetchPolicy: "cache-first" });
  return { skills: useEveryPage(query), error: query.error };
}

export function SkillsInput(props: MultiSelectProps) {
  const { skills, error } = useSkills();
  const data = namedOptions(skills, props.value);
  return (
    <MultiSelect
      searchable
      nothingFoundMessage="No such skill"
      data={data}
      {...props}
      error={error ? "The skills could not be loaded." : props.error}
    />
  );
}

export function SkillsFilter({
  value = [],
  onChange,
}: {
  value?: string[];
  onChange: (ids: string[] | undefined) => void;
}) {
  return (
    <SkillsInput
      aria-label="Skills"
      placeholder="Skills"
      flex="1 1 200px"
      value={value}
      onChange={(ids) => onChange(ids.length ? ids : undefined)}
    />
  );
}
