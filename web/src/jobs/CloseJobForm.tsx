import { useQuery } from "@apollo/client/react";
import { Button, Checkbox, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { uncached } from "~/api/cache";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { JobDetailsFragment } from "~/gql/graphql";
import { Form } from "~/ui/Form";
import { counted } from "~/ui/format";
import { LetterInputs } from "~/ui/LetterInputs";
import { Loaded } from "~/ui/Loaded";

const Remaining = graphql(`
  query Remaining($jobId: ID!) {
    applications(filter: { jobId: $jobId, stage: [APPLIED, SCREENING, INTERVIEW, OFFER] }, first: 1) {
      totalCount
      nodes {
        id
        access {
          ...RowAccess
        }
      }
    }
  }
`);

const CloseJob = graphql(`
  mutation CloseJob(
    $id: ID!
    $rejectRemaining: Boolean!
    $reason: String
    $message: String
    $sendMail: Boolean!
    $ifUpdatedAt: DateTime!
  ) {
    closeJob(
      id: $id
      rejectRemaining: $rejectRemaining
      reason: $reason
      message: $message
      sendMail: $sendMail
      ifUpdatedAt: $ifUpdatedAt
    ) {
      ...JobDetails
    }
  }
`);

interface Props {
  job: JobDetailsFragment;
  /** The platform closes it, and the employer cannot undo that. */
  isTakedown: boolean;
  /** Who reads the reason. */
  readers: string;
  onDone: () => void;
}

export function CloseJobForm({ job, isTakedown, readers, onDone }: Props) {
  const close = useWrite(CloseJob);
  const query = useQuery(Remaining, { variables: { jobId: job.id }, ...uncached });
  const [seen] = useState(job.updatedAt);
  const [rejectRemaining, setRejectRemaining] = useState(false);
  const form = useForm({ initialValues: { reason: "", message: "", sendMail: true } });

  async function submit({ reason, message, sendMail }: typeof form.values) {
    await close({
      id: job.id,
      rejectRemaining,
      reason: reason.trim() || undefined,
      message: (rejectRemaining && message.trim()) || undefined,
      sendMail,
      ifUpdatedAt: seen,
    });
    onDone();
  }

  return (
    <Form
      form={form}
      onSubmit={submit}
      submitLabel={rejectRemaining ? "Close and reject" : "Close job"}
      submitColor="red"
      beside={
        <Button variant="default" onClick={onDone}>
          Go back
        </Button>
      }
    >
      <Text>
        {job.title} takes no more applications until {isTakedown ? "the platform reopens it" : "it is reopened"}.
      </Text>
      <Textarea
        label="Reason (optional)"
        description={readers}
        rows={2}
        data-autofocus
        {...form.getInputProps("reason")}
      />
      <Loaded query={query}>
        {({ applications }) =>
          applications?.nodes[0]?.access.moves.some(({ to }) => to === "REJECTED") ? (
            <Checkbox
              label={`Also reject the ${counted(applications.totalCount, "applicant")} still in the running`}
              description="Their coming interviews are cancelled and their open offers withdrawn. Reopening the job does not bring them back. Otherwise their applications go on."
              checked={rejectRemaining}
              onChange={({ currentTarget }) => setRejectRemaining(currentTarget.checked)}
            />
          ) : (
            <Text size="sm" c="dimmed">
              {applications?.totalCount ? "Its applications go on." : "Nobody is still in the running."}
            </Text>
          )
        }
      </Loaded>
      {rejectRemaining && <LetterInputs form={form} />}
    </Form>
  );
}
