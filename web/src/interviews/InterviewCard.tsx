import type { ReactNode } from "react";
import { mayUpdate } from "~/access/access";
import { Masked } from "~/access/Masked";
import { forTheTeam, MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { InterviewCardFragment } from "~/gql/graphql";
import { DialogButton } from "~/ui/DialogButton";
import { Fact, Facts, Prose } from "~/ui/Facts";
import { formatDateTime, joined, labelOf } from "~/ui/format";
import { Linked } from "~/ui/Linked";
import { RowCard } from "~/ui/RowCard";
import { useIsPast } from "~/ui/time";
import { FeedbackForm } from "./FeedbackForm";
import { InterviewForm } from "./InterviewForm";
import { showWarnings } from "./showWarnings";

graphql(`
  fragment InterviewCard on Interview {
    id
    round
    scheduledAt
    durationMinutes
    mode
    locationOrLink
    status
    statusReason
    rating
    feedback
    updatedAt
    interviewers {
      id
      name
    }
    access {
      ...RowAccess
    }
  }
`);

const MoveInterview = graphql(`
  mutation MoveInterview(
    $id: ID!
    $from: InterviewStatus!
    $to: InterviewStatus!
    $reason: String
    $ifUpdatedAt: DateTime!
  ) {
    moveInterview(id: $id, from: $from, to: $to, reason: $reason, ifUpdatedAt: $ifUpdatedAt) {
      ...InterviewCard
      warnings
    }
  }
`);

const labels = { COMPLETED: "Completed", SCHEDULED: "Reopen", NO_SHOW: "No-show", CANCELLED: "Cancel interview" };

interface Props {
  interview: InterviewCardFragment;
  /** Who is interviewed, and for whom. The applicant's own card has neither. */
  applicant?: string | null;
  employerId?: string;
  children?: ReactNode;
}

export function InterviewCard({ interview, applicant, employerId, children }: Props) {
  const { id, status, locationOrLink } = interview;
  const move = useWrite(MoveInterview);
  const when = formatDateTime(interview.scheduledAt);
  const who = applicant ?? "the applicant";
  const early = !useIsPast(interview.scheduledAt) && `The interview with ${who} is not until ${when}.`;
  return (
    <RowCard
      row={interview}
      title={`Round ${interview.round} interview`}
      status={status}
      subtitle={joined(when, `${interview.durationMinutes} minutes`, labelOf(interview.mode))}
      actions={
        <>
          <MoveButtons
            row={interview}
            name={applicant}
            labels={labels}
            follows={{
              COMPLETED: `${early || `The interview with ${who} has taken place.`} Once it is marked as completed, it cannot be rescheduled or reopened.`,
              NO_SHOW: early && `${early} They will see that they are marked as not having come.`,
              CANCELLED: `The interview with ${who} on ${when} is cancelled for good. They and the interviewers are told.`,
            }}
            reasons={{ NO_SHOW: forTheTeam, CANCELLED: forTheTeam }}
            onMove={(to, reason) =>
              move({ id, from: status, to, reason, ifUpdatedAt: interview.updatedAt }).then((reply) =>
                showWarnings(reply?.moveInterview),
              )
            }
          />
          {employerId && (
            <DialogButton
              label="Reschedule"
              title={joined("Reschedule", applicant)}
              hidden={status !== "SCHEDULED" || !mayUpdate(interview, "scheduledAt")}
            >
              {(close) => <InterviewForm interview={interview} employerId={employerId} onDone={close} />}
            </DialogButton>
          )}
          <DialogButton
            label="Give feedback"
            title={joined("Feedback", applicant)}
            hidden={!mayUpdate(interview, "feedback")}
          >
            {(close) => <FeedbackForm interview={interview} onDone={close} />}
          </DialogButton>
        </>
      }
    >
      <Facts>
        <Fact label="Where">{locationOrLink && <Linked text={locationOrLink} />}</Fact>
        <Fact label="Interviewers">
          <Masked row={interview} field="interviewers">
            {interview.interviewers.map(({ name }) => name).join(", ")}
          </Masked>
        </Fact>
        <Fact label="Rating">
          <Masked row={interview} field="rating">
            {interview.rating && `${interview.rating} of 5`}
          </Masked>
        </Fact>
        {interview.statusReason && status !== "SCHEDULED" && <Fact label="Reason given">{interview.statusReason}</Fact>}
      </Facts>
      <Prose>{interview.feedback}</Prose>
      {children}
    </RowCard>
  );
}
