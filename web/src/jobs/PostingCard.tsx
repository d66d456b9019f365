import type { ReactNode } from "react";
import { mayUpdate } from "~/access/access";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { PostingFragment } from "~/gql/graphql";
import { ConfirmButton, DialogButton } from "~/ui/DialogButton";
import { Fact, Facts, Prose } from "~/ui/Facts";
import { formatDateTime, joined } from "~/ui/format";
import { NoteButton } from "~/ui/NoteButton";
import { Notice } from "~/ui/Notice";
import { RowCard } from "~/ui/RowCard";
import { useIsPast } from "~/ui/time";
import { Confidential } from "./Confidential";
import { payOf, termsOf } from "./job";
import { JobChange } from "./JobChange";
import { JobForm, UpdateJob } from "./JobForm";
import { JobMoves } from "./JobMoves";

graphql(`
  fragment Posting on Job {
    ...JobDetails
    headcount
    rejectionReason
    statusReason
    reviewNote
    takenDownAt
    employer {
      id
      status
    }
    revisions(first: 1) {
      nodes {
        ...JobChange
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

interface Props {
  job: PostingFragment;
  /** What the line under the title starts with. */
  lead?: string | null;
  /** More buttons. */
  actions?: ReactNode;
}

/** A job as its employer and the platform's reviewers see it. */
export function PostingCard({ job, lead, actions }: Props) {
  const { id, title, status, expiresAt, takenDownAt, employer } = job;
  const update = useWrite(UpdateJob);
  const remove = useWrite(DeleteJob);
  const lapsed = useIsPast(expiresAt);
  const closing = expiresAt && `${lapsed ? "closed" : "closes"} ${formatDateTime(expiresAt)}`;
  const isDown = takenDownAt && status === "PAUSED";
  const offBoard =
    employer?.status === "VERIFIED"
      ? job.isConfidential
        ? "it is confidential"
        : lapsed && "its closing date has passed"
      : `${employer?.name} is ${employer?.status === "SUSPENDED" ? "suspended" : "not verified"}`;
  return (
    <RowCard
      row={job}
      title={title}
      to={`/jobs/${id}`}
      status={isDown ? "TAKEN_DOWN" : status === "PUBLISHED" && lapsed ? "EXPIRED" : status}
      badge={<Confidential of={job} />}
      subtitle={joined(lead, termsOf(job), payOf(job), closing)}
      actions={
        <>
          {actions}
          {employer && (
            <DialogButton label="Edit" title="Edit job" hidden={!mayUpdate(job, "title")}>
              {(close) => <JobForm employerId={employer.id} job={job} onDone={close} />}
            </DialogButton>
          )}
          {mayUpdate(job, "reviewNote") && (
            <NoteButton
              name={title}
              note={job.reviewNote}
              version={job.updatedAt}
              onSave={(reviewNote, ifUpdatedAt) => update({ id, input: { reviewNote }, ifUpdatedAt })}
            />
          )}
          <JobMoves job={job} offBoard={offBoard || undefined} />
          {job.access.canDelete && (
            <ConfirmButton label="Delete" question={`${title} is deleted for good.`} action={() => remove({ id })} />
          )}
        </>
      }
    >
      {status === "PUBLISHED" && offBoard && <Notice>This job is not on the board, since {offBoard}.</Notice>}
      {status === "REJECTED" && (
        <Notice color="red" title="Why it was refused">
          <Prose>{job.rejectionReason ?? "The reviewer gave no reason."}</Prose>
        </Notice>
      )}
      {takenDownAt && (
        <Notice color="red">
          The platform took this job down on {formatDateTime(takenDownAt)}, and only the platform can publish it again.
        </Notice>
      )}
      {((status === "PAUSED" || status === "CLOSED") && job.statusReason) || job.reviewNote ? (
        <Facts>
          {job.statusReason && <Fact label="Reason given">{job.statusReason}</Fact>}
          {job.reviewNote && <Fact label="Reviewer's note">{job.reviewNote}</Fact>}
        </Facts>
      ) : null}
      {job.revisions.nodes.map((revision) => (
        <JobChange key={revision.id} job={job} revision={revision} />
      ))}
    </RowCard>
  );
}
