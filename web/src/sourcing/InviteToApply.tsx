import { useQuery } from "@apollo/client/react";
import { Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { FieldError } from "~/api/errors";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { SourcedFragment } from "~/gql/graphql";
import { openJobs } from "~/jobs/job";
import { JobInput, useJobs } from "~/jobs/JobSelect";
import { DialogButton } from "~/ui/DialogButton";
import { Form } from "~/ui/Form";
import { joined } from "~/ui/format";
import { Empty, Loaded } from "~/ui/Loaded";

const Approaches = graphql(`
  query Approaches($id: ID!) {
    candidate(id: $id) {
      id
      jobInvitations(first: 100) {
        nodes {
          id
          job {
            id
            title
          }
        }
      }
      applications(filter: { stage: [APPLIED, SCREENING, INTERVIEW, OFFER, HIRED, REJECTED] }, first: 100) {
        nodes {
          id
          job {
            id
            title
          }
        }
      }
    }
  }
`);

const CreateJobInvitation = graphql(`
  mutation CreateJobInvitation($input: CreateJobInvitationInput!) {
    createJobInvitation(input: $input) {
      id
    }
  }
`);

export function InviteToApply({ candidate }: { candidate: SourcedFragment }) {
  return (
    <DialogButton
      label="Invite to apply"
      title={joined("Invite to apply", candidate.fullName ?? "Anonymous profile")}
      hidden={candidate.profileVisibility === "HIDDEN"}
    >
      {(close) => <InvitationForm candidateId={candidate.id} onDone={close} />}
    </DialogButton>
  );
}

function InvitationForm({ candidateId, onDone }: { candidateId: string; onDone: () => void }) {
  const create = useWrite(CreateJobInvitation);
  const { jobs, query } = useJobs(openJobs);
  const known = useQuery(Approaches, { variables: { id: candidateId } }).data?.candidate;
  const [invited, applied] = [known?.jobInvitations.nodes ?? [], known?.applications.nodes ?? []];
  const taken = [...invited, ...applied].map(({ job }) => job?.id);
  const free = jobs.filter(({ id }) => !taken.includes(id));
  const form = useForm({ initialValues: { jobId: null as string | null, message: "" } });

  async function submit({ jobId, message }: typeof form.values) {
    if (!jobId) throw new FieldError("jobId", "Choose a job.");
    await create({ input: { jobId, candidateId, message: message.trim() || null } });
    notifications.show({ color: "teal", message: "The invitation is sent." });
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Invite">
      {Object.entries({ "Already invited to": invited, "Has applied for": applied }).map(
        ([words, rows]) =>
          rows.length > 0 && (
            <Text key={words} size="sm">
              {words} {rows.map(({ job }) => job?.title).join(", ")}.
            </Text>
          ),
      )}
      <Loaded query={query}>
        {() =>
          free.length > 0 || form.submitting ? (
            <JobInput jobs={free} label="Job" withAsterisk allowDeselect={false} {...form.getInputProps("jobId")} />
          ) : (
            <Empty>There is no job to invite them to. It has to be on the job board, and new to them.</Empty>
          )
        }
      </Loaded>
      <Textarea
        label="Message (optional)"
        description="They read it beside the job. You see no more of them unless they apply, and an invitation cannot be taken back."
        rows={4}
        data-autofocus
        {...form.getInputProps("message")}
      />
    </Form>
  );
}
