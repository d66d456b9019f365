import { useQuery } from "@apollo/client/react";
import { Stack } from "@mantine/core";
import { graphql } from "~/gql";
import { Empty, Loaded } from "~/ui/Loaded";
import { CandidateFacts, CandidateHeading } from "./Candidate";

const CandidateProfileDocument = graphql(`
  query CandidateProfile($id: ID!) {
    candidate(id: $id) {
      ...Candidate
    }
  }
`);

export function CandidateProfile({ id }: { id: string }) {
  const query = useQuery(CandidateProfileDocument, { variables: { id } });
  return (
    <Loaded query={query}>
      {({ candidate }) =>
        candidate ? (
          <Stack>
            <CandidateHeading candidate={candidate} />
            <CandidateFacts candidate={candidate} />
          </Stack>
        ) : (
          <Empty>There is no such profile, or none that you may see.</Empty>
        )
      }
    </Loaded>
  );
}
