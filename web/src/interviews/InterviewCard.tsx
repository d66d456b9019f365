import { Rating, Textarea, Input } from "@mantine/core";
import { useForm } from "@mantine/form";
import { mayUpdate } from "~/access/access";
import { Masked } from "~/access/Masked";
import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { InterviewCardFragment } from "~/gql/graphql";
import { DialogButton } from "~/ui/DialogButton";
import { Fact, Facts, Prose } from "~/ui/Facts";
import { Form } from "~/ui/Form";
import { formatDateTime, joined, labelOf } from "~/ui/format";
import { RowCard } from "~/ui/RowCard";

graphql(`
  fragment InterviewCard on Interview {
    id
    round
    scheduledAt
    durationMinutes
    mode
    locationOrLink
    status
    rating
    feedback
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
  mutation MoveInterview($id: ID!, $from: InterviewStatus!, $to: InterviewStatus!) {
    moveInterview(id: $id, from: $from, to: $to) {
      ...InterviewCard
    }
  }
`);

const UpdateInterview = graphql(`
  mutation UpdateInterview($id: ID!, $input: UpdateInterviewInput!) {
    updateInterview(id: $id, input: $input) {
      ...InterviewCard
    }
  }
`);

const labels = { COMPLETED: "Completed", SCHEDULED: "Reopen", NO_SHOW: "No-show", CANCELLED: "Cancel interview" };

export function InterviewCard({ interview }: { interview: InterviewCardFragment }) {
  const move = useWrite(MoveInterview);
  return (
    <RowCard
      title={`Round ${interview.round} interview`}
      status={interview.status}
      subtitle={joined(
        formatDateTime(interview.scheduledAt),
        `${interview.durationMinutes} minutes`,
        labelOf(interview.mode),
      )}
      actions={
        <>
          <MoveButtons
            row={interview}
            labels={labels}
            final={["CANCELLED"]}
            onMove={(to) => move({ id: interview.id, from: interview.status, to })}
          />
          {mayUpdate(interview, "feedback") && (
            <DialogButton label="Give feedback">
              {(close) => <FeedbackForm interview={interview} onDone={close} />}
            </DialogButton>
          )}
        </>
      }
    >
      <Facts>
        <Fact label="Where">{interview.locationOrLink}</Fact>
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
      </Facts>
      <Prose>{interview.feedback}</Prose>
    </RowCard>
  );
}

function FeedbackForm({ interview, onDone }: { interview: InterviewCardFragment; onDone: () => void }) {
  const update = useWrite(UpdateInterview);
  const form = useForm({ initialValues: { rating: interview.rating ?? 0, feedback: interview.feedback ?? "" } });
  return (
    <Form
      form={form}
      submitLabel="Save"
      onSubmit={({ rating, feedback }) =>
        update({ id: interview.id, input: { rating: rating || null, feedback: feedback || null } }).then(onDone)
      }
    >
      <Input.Wrapper label="Rating" labelElement="div">
        <Rating size="lg" value={form.values.rating} onChange={(rating) => form.setFieldValue("rating", rating)} />
      </Input.Wrapper>
      <Textarea
        label="Feedback"
        description="The applicant never sees this."
        rows={5}
        data-autofocus
        {...form.getInputProps("feedback")}
      />
    </Form>
  );
}
