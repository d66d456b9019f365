import { useQuery } from "@apollo/client/react";
import { Alert } from "@mantine/core";
import { mayAddTo, mayUpdate } from "~/access/access";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { useEmployer } from "~/shell/Workspace";
import { ConfirmButton, DialogButton } from "~/ui/DialogButton";
import { counted, joined } from "~/ui/format";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { RowCard } from "~/ui/RowCard";
import { payOf, termsOf } from "./job";
import { JobForm } from "./JobForm";
import { JobMoves } from "./JobMoves";

const Postings = graphql(`
  query Postings($employerId: ID!, $after: String) {
    list: jobs(filter: { employerId: $employerId }, after: $after) {
      edges {
        node {
          ...JobDetails
          rejectionReason
          applications {
            totalCount
          }
        }
      }
      pageInfo {
        ...More
      }
    }
  }
`);

const DeleteJob = graphql(`
  mutation DeleteJob($id: ID!) {
    deleteJob(id: $id) {
      deletedId
    }
  }
`);

export function PostingsPage() {
  const employer = useEmployer();
  const query = useQuery(Postings, { variables: { employerId: employer.id } });
  const remove = useWrite(DeleteJob);
  return (
    <Page
      title="Jobs"
      description={
        employer.status === "VERIFIED"
          ? "A job reaches the board once the platform has reviewed it."
          : "Only a verified employer can submit its drafts for review. See Company for where this one stands."
      }
      actions={
        mayAddTo(employer, "jobs") && (
          <DialogButton label="New job" variant="filled" size="sm">
            {(close) => <JobForm employerId={employer.id} onDone={close} />}
          </DialogButton>
        )
      }
    >
      <Paged query={query} empty="No jobs yet.">
        {(job) => (
          <RowCard
            title={job.title}
            to={`/jobs/${job.id}`}
            status={job.status}
            subtitle={joined(termsOf(job), payOf(job), counted(job.applications.totalCount, "application"))}
            actions={
              <>
                {mayUpdate(job, "title") && (
                  <DialogButton label="Edit" title="Edit job">
                    {(close) => <JobForm employerId={employer.id} job={job} onDone={close} />}
                  </DialogButton>
                )}
                <JobMoves job={job} />
                {job.access.canDelete && (
                  <ConfirmButton
                    label="Delete"
                    question={`Delete ${job.title}?`}
                    action={() => remove({ id: job.id })}
                  />
                )}
              </>
            }
          >
            {job.status === "REJECTED" && job.rejectionReason && (
              <Alert color="red" p="xs">
                {job.rejectionReason}
              </Alert>
            )}
          </RowCard>
        )}
      </Paged>
    </Page>
  );
}
