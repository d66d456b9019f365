import { useQuery } from "@apollo/client/react";
import { graphql } from "~/gql";
import type { AccessLevel } from "~/gql/graphql";
import { useEveryPage } from "~/ui/paging";

export const powers: Record<AccessLevel, string> = {
  ADMIN: "an admin, who hires, approves offers and runs the team",
  RECRUITER: "a recruiter, who posts jobs and hires",
  VIEWER: "a viewer, who reads the pipeline and gives feedback on their own interviews",
};

graphql(`
  fragment Member on EmployerMember {
    id
    accessLevel
    isActive
    updatedAt
    user {
      id
      name
      email
      access {
        ...RowAccess
      }
    }
    access {
      ...RowAccess
    }
  }
`);

export const Members = graphql(`
  query Members($employerId: ID!, $after: String) {
    list: employerMembers(filter: { employerId: $employerId }, first: 50, after: $after) {
      edges {
        node {
          ...Member
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

/** An employer's active members, as a select's options. Someone who was `chosen` and has since left keeps their name. */
export function useColleagues(employerId: string, chosen: { id: string; name: string }[] = []) {
  const members = useEveryPage(useQuery(Members, { variables: { employerId } }));
  const people = [...chosen, ...members.flatMap(({ user, isActive }) => (user && isActive ? [user] : []))];
  return [...new Map(people.map(({ id, name }) => [id, { value: id, label: name }])).values()];
}
