import { mayUpdate } from "~/access/access";
import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { JobDetailsFragment } from "~/gql/graphql";
import { DialogButton, looksOf } from "~/ui/DialogButton";
import { joined } from "~/ui/format";
import { CloseJobForm } from "./CloseJobForm";

const MoveJob = graphql(`
  mutation MoveJob($id: ID!, $from: JobStatus!, $to: JobStatus!, $reason: String, $ifUpdatedAt: DateTime!) {
    moveJob(id: $id, from: $from, to: $to, reason: $reason, ifUpdatedAt: $ifUpdatedAt) {
      ...JobDetails
    }
  }
`);

interface Props {
  job: JobDetailsFragment & { reviewNote?: string | null };
  /** Why publishing would not put the job on the board. */
  offBoard?: string;
}

export function JobMoves({ job, offBoard }: Props) {
  const { id, title, status } = job;
  const move = useWrite(MoveJob);
  // A pause by the platform's reviewers is a takedown, which the employer cannot lift.
  const reviews = mayUpdate(job, "reviewNote");
  const forTheEmployer = { description: reviews ? "The employer reads this." : "For your team and the platform." };
  return (
    <>
      <MoveButtons
        row={job}
        name={title}
        labels={{
          PENDING_REVIEW: "Submit for review",
          PUBLISHED: status === "CLOSED" ? "Reopen" : "Publish",
          PAUSED: reviews ? "Take down" : "Pause",
          DRAFT: status === "PENDING_REVIEW" ? "Take back" : "Back to draft",
          REJECTED: "Reject",
        }}
        follows={{
          PUBLISHED: offBoard
            ? `${title} will be marked as published, but nobody will find it on the board, since ${offBoard}.`
            : status === "CLOSED" &&
              `${title} returns to the board, and takes applications again. Those who were rejected stay rejected.`,
          PAUSED: reviews
            ? `${title} stays off the board until the platform publishes it again. The employer is told.`
            : `${title} leaves the board until you publish it again. Its applications go on.`,
          DRAFT:
            (status === "PAUSED" || status === "CLOSED") &&
            `${title} will need another review before it returns to the board.`,
          REJECTED: `${title} is not published. The employer is told, and can mend it and submit it again.`,
        }}
        reasons={{ REJECTED: forTheEmployer, PAUSED: forTheEmployer }}
        onMove={(to, reason) => move({ id, from: status, to, reason, ifUpdatedAt: job.updatedAt })}
      />
      <DialogButton
        label="Close job"
        title={joined("Close job", title)}
        {...looksOf(false)}
        hidden={!job.access.moves.some(({ to }) => to === "CLOSED")}
      >
        {(close) => <CloseJobForm job={job} isTakedown={reviews} readers={forTheEmployer.description} onDone={close} />}
      </DialogButton>
    </>
  );
}
