import { graphql } from "~/gql";

graphql(`
  fragment Member on EmployerMember {
    id
    accessLevel
    isActive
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
