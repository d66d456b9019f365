import { Badge, Radio, Select, Stack } from "@mantine/core";
import { mayAddTo, mayUpdate } from "~/access/access";
import { FieldError } from "~/api/errors";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { JobRole, type JobSeatFragment, type JobSetupFragment } from "~/gql/graphql";
import { useSession } from "~/session/session";
import { useEmployer } from "~/shell/Workspace";
import { useColleagues } from "~/team/members";
import { ConfirmButton, DialogButton } from "~/ui/DialogButton";
import { Section } from "~/ui/Facts";
import { Form } from "~/ui/Form";
import { joined, labelOf } from "~/ui/format";
import { Empty } from "~/ui/Loaded";
import { Notice } from "~/ui/Notice";
import { RowCard } from "~/ui/RowCard";
import { useEditForm } from "~/ui/useEditForm";
import { hiresFor } from "./job";

graphql(`
  fragment JobSeat on JobMember {
    id
    role
    updatedAt
    user {
      id
      name
    }
    access {
      ...RowAccess
    }
  }
`);

const CreateJobMember = graphql(`
  mutation CreateJobMember($input: CreateJobMemberInput!) {
    createJobMember(input: $input) {
      id
    }
  }
`);

const UpdateJobMember = graphql(`
  mutation UpdateJobMember($id: ID!, $role: JobRole!, $ifUpdatedAt: DateTime) {
    updateJobMember(id: $id, input: { role: $role }, ifUpdatedAt: $ifUpdatedAt) {
      id
    }
  }
`);

const DeleteJobMember = graphql(`
  mutation DeleteJobMember($id: ID!, $ifUpdatedAt: DateTime!) {
    deleteJobMember(id: $id, ifUpdatedAt: $ifUpdatedAt) {
      deletedId
    }
  }
`);

const parts: Record<JobRole, string> = {
  HIRING_MANAGER: "Does a recruiter's work on this job, runs its team, and decides whether it is confidential.",
  RECRUITER: "Edits this job, moves its applicants, books interviews and drafts offers.",
  INTERVIEWER: "Writes notes, and reads the résumés of those whom they interview.",
};

export function HiringTeam({ job }: { job: JobSetupFragment }) {
  const seats = job.members.nodes;
  return (
    <Section
      title="Hiring team"
      action={
        <DialogButton label="Add a colleague" hidden={!mayAddTo(job, "members") && !hiresFor(job)}>
          {(close) => <SeatForm job={job} onDone={close} />}
        </DialogButton>
      }
    >
      {seats.length === 0 && (
        <Empty>
          Nobody yet, so the company's {job.isConfidential ? "admins" : "admins and recruiters"} run this job. A seat
          here lets any colleague take part.
        </Empty>
      )}
      {seats.map((seat) => (
        <Seat key={seat.id} job={job} seat={seat} />
      ))}
    </Section>
  );
}

function Seat({ job, seat }: { job: JobSetupFragment; seat: JobSeatFragment }) {
  const { id, user, role } = seat;
  const remove = useWrite(DeleteJobMember);
  const isOwn = useSession().viewer?.user.id === user?.id;
  const label = isOwn ? "Leave" : "Remove";
  const loses = isOwn ? "You lose" : `${user?.name} loses`;
  return (
    <RowCard
      row={seat}
      title={user?.name}
      badge={<Badge color="gray">{labelOf(role)}</Badge>}
      subtitle={parts[role]}
      actions={
        <>
          <DialogButton label="Change part" title={joined("Change part", user?.name)} hidden={!mayUpdate(seat, "role")}>
            {(close) => <SeatForm job={job} seat={seat} onDone={close} />}
          </DialogButton>
          {seat.access.canDelete && (
            <ConfirmButton
              label={label}
              title={isOwn ? "Leave the hiring team" : joined(label, user?.name)}
              question={`${loses} this part in ${job.title} at once.${job.isConfidential ? " The job is confidential, so outside its team only an admin still sees it." : ""} Notes and scorecards stay.`}
              action={() => remove({ id, ifUpdatedAt: seat.updatedAt })}
            />
          )}
        </>
      }
    />
  );
}

function SeatForm({ job, seat, onDone }: { job: JobSetupFragment; seat?: JobSeatFragment; onDone: () => void }) {
  const create = useWrite(CreateJobMember);
  const update = useWrite(UpdateJobMember);
  const me = useSession().viewer?.user.id;
  // A recruiter adds only interviewers, and not themselves.
  const runsTeam = mayAddTo(job, "members");
  const seated = job.members.nodes.map(({ user }) => user?.id);
  const free = useColleagues(useEmployer().id).filter(
    ({ value }) => !seated.includes(value) && (runsTeam || value !== me),
  );
  const form = useEditForm(
    { userId: seat?.user?.id ?? null, role: seat?.role ?? JobRole.Interviewer },
    seat?.updatedAt,
  );

  async function submit({ userId, role }: typeof form.values) {
    if (seat) await update({ id: seat.id, role, ifUpdatedAt: form.version });
    else if (userId) await create({ input: { jobId: job.id, userId, role } });
    else throw new FieldError("userId", "Choose a colleague.");
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel={seat ? "Save" : "Add"}>
      {!seat && (
        <Select
          label="Colleague"
          withAsterisk
          searchable
          nothingFoundMessage="Nobody else. An admin invites people under Team."
          data={free}
          {...form.getInputProps("userId")}
        />
      )}
      <Radio.Group label="Part" {...form.getInputProps("role")}>
        <Stack gap="xs" mt={4}>
          {(runsTeam ? Object.values(JobRole) : [JobRole.Interviewer]).map((role) => (
            <Radio key={role} value={role} label={labelOf(role)} description={parts[role]} />
          ))}
        </Stack>
      </Radio.Group>
      {seat?.user?.id === me && form.isDirty() && (
        <Notice>This is your own seat. You may not be able to change it back.</Notice>
      )}
      {!seat && job.isConfidential && <Notice>They will see this confidential job and its applicants.</Notice>}
    </Form>
  );
}
