import { useQuery } from "@apollo/client/react";
import { Outlet, useOutletContext, useParams } from "react-router";
import { graphql } from "~/gql";
import type { WorkspaceQuery } from "~/gql/graphql";
import { Loaded } from "~/ui/Loaded";
import { NotFound } from "./Fallbacks";

const WorkspaceDocument = graphql(`
  query Workspace($id: ID!) {
    employer(id: $id) {
      id
      name
      access {
        ...RowAccess
      }
    }
  }
`);

/** The pages of one employer. The key keeps one employer's filters and open panels from carrying over to the next. */
export function Workspace() {
  const { employerId = "" } = useParams();
  const query = useQuery(WorkspaceDocument, { variables: { id: employerId } });
  return (
    <Loaded key={employerId} query={query}>
      {({ employer }) => (employer ? <Outlet context={employer} /> : <NotFound />)}
    </Loaded>
  );
}

export function useEmployer() {
  return useOutletContext<NonNullable<WorkspaceQuery["employer"]>>();
}
