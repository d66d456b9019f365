import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { JobDetailsFragment } from "~/gql/graphql";

const MoveJob = graphql(`
  mutation MoveJob($id: ID!, $from: JobStatus!, $to: JobStatus!, $reason: String) {
    moveJob(id: $id, from: $from, to: $to, reason: $reason) {
      ...JobDetails
    }
  }
`);

const labels = {
  PENDING_REVIEW: "Submit for review",
  PUBLISHED: "Publish",
  PAUSED: "Pause",
  DRAFT: "Back to draft",
  REJECTED: "Reject",
  CLOSED: "Close job",
};

export function JobMoves({ job }: { job: JobDetailsFragment }) {
  const move = useWrite(MoveJob);
  return (
    <MoveButtons
      row={job}
      name={job.title}
      labels={labels}
      withReason={["REJECTED"]}
      final={["CLOSED"]}
      onMove={(to, reason) => move({ id: job.id, from: job.status, to, reason })}
    />
  );
}
