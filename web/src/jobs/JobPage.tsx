import { useQuery } from "@apollo/client/react";
import { Anchor, Card, Grid, Group, Stack } from "@mantine/core";
import { useParams } from "react-router";
import { graphql } from "~/gql";
import type { JobQuery } from "~/gql/graphql";
import { InspectLink } from "~/inspector/InspectLink";
import { ReportJobButton } from "~/reports/ReportJobButton";
import { useSession } from "~/session/session";
import { NotFound } from "~/shell/Fallbacks";
import { Prose, Section } from "~/ui/Facts";
import { Picture } from "~/ui/files";
import { formatDateTime, joined } from "~/ui/format";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { useIsPast } from "~/ui/time";
import { Apply } from "./Apply";
import { Confidential } from "./Confidential";
import { termsOf } from "./job";
import { JobText } from "./JobText";

const JobDocument = graphql(`
  query Job($id: ID!) {
    job(id: $id) {
      ...JobDetails
      questions(first: 30) {
        nodes {
          ...Question
        }
      }
      employer {
        id
        intro
        status
        website
        logo {
          ...FileLink
        }
      }
    }
  }
`);

function whyClosed({ status, employer, expiresAt, isConfidential }: NonNullable<JobQuery["job"]>, isPast: boolean) {
  if (employer?.status !== "VERIFIED") return "This employer takes no applications here at present.";
  if (status === "CLOSED") return "This job is closed, and takes no more applications.";
  if (isConfidential) return "This job is confidential. It is not on the board, and nobody can apply to it here.";
  if (status !== "PUBLISHED") return "This job takes no applications at present.";
  return expiresAt && isPast ? `Applications closed on ${formatDateTime(expiresAt)}.` : undefined;
}

export function JobPage() {
  const { jobId = "" } = useParams();
  const { viewer } = useSession();
  const query = useQuery(JobDocument, { variables: { id: jobId } });
  const isPast = useIsPast(query.data?.job?.expiresAt);
  return (
    <Loaded query={query}>
      {({ job }) =>
        job ? (
          <Page
            title={job.title}
            description={joined(job.employer?.name, termsOf(job))}
            actions={
              viewer && (
                <>
                  <Confidential of={job} />
                  <ReportJobButton job={job} />
                  <InspectLink type="Job" id={job.id} />
                </>
              )
            }
          >
            <Grid>
              <Grid.Col span={{ base: 12, md: 7 }}>
                <Card>
                  <Stack gap="lg">
                    <JobText job={job} />
                    {job.employer && (
                      <Section title={`About ${job.employer.name}`}>
                        <Group wrap="nowrap" align="flex-start">
                          <Picture file={job.employer.logo} name={job.employer.name} radius="md" size={56} />
                          <Stack gap={4} miw={0}>
                            <Prose>{job.employer.intro}</Prose>
                            {job.employer.website && (
                              <Anchor href={job.employer.website} target="_blank" rel="noreferrer nofollow" size="sm">
                                {job.employer.website}
                              </Anchor>
                            )}
                          </Stack>
                        </Group>
                      </Section>
                    )}
                  </Stack>
                </Card>
              </Grid.Col>
              <Grid.Col span={{ base: 12, md: 5 }}>
                <Card>
                  <Section title="Apply">
                    <Apply
                      key={job.id}
                      jobId={job.id}
                      questions={job.questions.nodes}
                      closed={whyClosed(job, isPast)}
                    />
                  </Section>
                </Card>
              </Grid.Col>
            </Grid>
          </Page>
        ) : (
          <NotFound />
        )
      }
    </Loaded>
  );
}
