import { useQuery } from "@apollo/client/react";
import { Anchor, Flex, Box, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { ApplicationMoves } from "~/applications/ApplicationMoves";
import { History, RejectionMessage } from "~/applications/History";
import { graphql } from "~/gql";
import { InterviewCard } from "~/interviews/InterviewCard";
import { OfferCard } from "~/offers/OfferCard";
import { Answers } from "~/screening/answers";
import { useSession } from "~/session/session";
import { Picture } from "~/ui/files";
import { Empty } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { RowCard } from "~/ui/RowCard";
import { useOnly } from "~/ui/useOnly";
import { Claims } from "./Claims";

const MyApplications = graphql(`
  query MyApplications($candidateId: ID!, $ids: [ID!], $after: String) {
    list: applications(filter: { candidateId: $candidateId, ids: $ids }, first: 10, after: $after) {
      edges {
        node {
          ...PipelineCard
          ...Progress
          employer {
            id
            name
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

const nothingYet = (
  <>
    You have not applied yet. Find a job on the{" "}
    <Anchor component={Link} to="/jobs" inherit>
      job board
    </Anchor>
    .
  </>
);

export function MyApplicationsPage() {
  const candidate = useSession().viewer?.candidate;
  return (
    <Page title="My applications" description="Where each one stands, with its interviews and offers.">
      <Claims />
      {candidate ? <Applications candidateId={candidate.id} /> : <Empty>{nothingYet}</Empty>}
    </Page>
  );
}

/** Someone who also hires reads other people's applications too, so the list asks for their own. */
function Applications({ candidateId }: { candidateId: string }) {
  const only = useOnly("application");
  const query = useQuery(MyApplications, { variables: { candidateId, ids: only.ids } });
  return (
    <>
      {only.notice}
      <Paged query={query} empty={only.empty ?? nothingYet}>
        {(application) => {
          const { job, offers, interviews } = application;
          return (
            <RowCard
              row={application}
              picture={
                <Picture file={application.employer?.logo} name={application.employer?.name} radius="md" size={44} />
              }
              title={job?.title}
              to={job && `/jobs/${job.id}`}
              subtitle={application.employer?.name}
              status={application.stage}
              actions={<ApplicationMoves application={application} />}
            >
              <RejectionMessage application={application} />
              <Flex gap="lg" mt="xs" direction={{ base: "column", md: "row" }}>
                <Box w={180}>
                  <History application={application} />
                </Box>
                <Stack gap="xs" flex={1}>
                  {offers.nodes.map((offer) => (
                    <OfferCard key={offer.id} offer={offer} />
                  ))}
                  {interviews.nodes.map((interview) => (
                    <InterviewCard key={interview.id} interview={interview} />
                  ))}
                  {offers.nodes.length + interviews.nodes.length === 0 && (
                    <Text size="sm" c="dimmed">
                      No interviews or offers yet.
                    </Text>
                  )}
                </Stack>
              </Flex>
              <Answers of={application.answers.nodes} />
            </RowCard>
          );
        }}
      </Paged>
    </>
  );
}
