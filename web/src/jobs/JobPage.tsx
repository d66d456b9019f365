import { useQuery } from "@apollo/client/react";
import { Card, Grid, Stack, Text } from "@mantine/core";
import { useParams } from "react-router";
import { graphql } from "~/gql";
import { useSession } from "~/session/session";
import { NotFound } from "~/shell/Fallbacks";
import { Prose, Section } from "~/ui/Facts";
import { joined } from "~/ui/format";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Apply } from "./Apply";
import { termsOf } from "./job";
import { JobText } from "./JobText";
import { ReportJobButton } from "./ReportJobButton";

const JobDocument = graphql(`
  query Job($id: ID!) {
    job(id: $id) {
      ...JobDetails
      employer {
        id
        intro
      }
    }
  }
`);

export function JobPage() {
  const { jobId = "" } = useParams();
  const { viewer } = useSession();
  const query = useQuery(JobDocument, { variables: { id: jobId } });
  return (
    <Loaded query={query}>
      {({ job }) =>
        job ? (
          <Page
            title={job.title}
            description={joined(job.employer?.name, termsOf(job))}
            actions={viewer && <ReportJobButton jobId={job.id} />}
          >
            <Grid>
              <Grid.Col span={{ base: 12, md: 7 }}>
                <Card>
                  <Stack gap="lg">
                    <JobText job={job} />
                    {job.employer?.intro && (
                      <Section title={`About ${job.employer.name}`}>
                        <Prose>{job.employer.intro}</Prose>
                      </Section>
                    )}
                  </Stack>
                </Card>
              </Grid.Col>
              <Grid.Col span={{ base: 12, md: 5 }}>
                <Card>
                  <Section title="Apply">
                    {job.status === "PUBLISHED" ? (
                      <Apply jobId={job.id} />
                    ) : (
                      <Text size="sm" c="dimmed">
                        This job takes no applications now.
                      </Text>
                    )}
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
