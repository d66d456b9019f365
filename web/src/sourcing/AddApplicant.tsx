import { Select, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useNavigate } from "react-router";
import { detailsOf, FieldError } from "~/api/errors";
import { type Attachment, useAttach } from "~/api/upload";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { ApplicationSource, type JobChoiceFragment } from "~/gql/graphql";
import { hiresFor } from "~/jobs/job";
import { JobInput } from "~/jobs/JobSelect";
import { useEmployer } from "~/shell/Workspace";
import { DialogButton } from "~/ui/DialogButton";
import { FieldRow } from "~/ui/fields";
import { FileField } from "~/ui/files";
import { Form } from "~/ui/Form";
import { optionsOf } from "~/ui/format";
import { blanksToNull } from "~/ui/values";

const AddApplicantDocument = graphql(`
  mutation AddApplicant($input: AddApplicantInput!) {
    addApplicant(input: $input) {
      id
    }
  }
`);

interface Props {
  jobs: JobChoiceFragment[];
  /** The job that the page is narrowed to. */
  jobId?: string;
  size?: "xs" | "sm";
}

/** Adds someone to one of these jobs, if the viewer may, and opens the new application. */
export function AddApplicant({ jobs, jobId, size = "xs" }: Props) {
  const open = jobs.filter((job) => hiresFor(job) && job.status !== "CLOSED");
  const chosen = open.find(({ id }) => id === jobId) ?? (open.length === 1 ? open[0] : undefined);
  return (
    <DialogButton
      label="Add applicant"
      size={size}
      variant={size === "sm" ? "filled" : "default"}
      hidden={open.length === 0}
    >
      {(close) => <ApplicantForm jobs={open} jobId={chosen?.id} onDone={close} />}
    </DialogButton>
  );
}

function ApplicantForm({ jobs, jobId: chosen, onDone }: Props & { onDone: () => void }) {
  const add = useWrite(AddApplicantDocument);
  const attach = useAttach();
  const navigate = useNavigate();
  const employer = useEmployer();
  const form = useForm({
    initialValues: {
      jobId: chosen ?? null,
      fullName: "",
      email: "",
      phone: "",
      source: ApplicationSource.Referral as ApplicationSource,
      resumeId: null as Attachment,
    },
  });

  async function submit({ jobId, fullName, ...rest }: typeof form.values) {
    if (!jobId) throw new FieldError("jobId", "Choose a job.");
    const input = { jobId, fullName, ...blanksToNull(rest), resumeId: await attach(rest, "resumeId") };
    const reply = await add({ input }).catch((error: unknown) => {
      if (detailsOf(error).reason !== "DUPLICATE") throw error;
      throw new FieldError(
        "email",
        "Someone with this address has been added to this job already. Find them in its pipeline.",
      );
    });
    onDone();
    void navigate(`/employers/${employer.id}/pipeline?job=${jobId}&application=${reply?.addApplicant?.id}`);
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Add">
      <JobInput jobs={jobs} label="Job" withAsterisk allowDeselect={false} {...form.getInputProps("jobId")} />
      <TextInput label="Full name" required autoComplete="off" data-autofocus {...form.getInputProps("fullName")} />
      <TextInput
        label="Email"
        description="If you have added this address to another job, that profile is used again."
        inputMode="email"
        autoCapitalize="none"
        autoComplete="off"
        {...form.getInputProps("email")}
      />
      <FieldRow>
        <TextInput label="Phone" type="tel" autoComplete="off" {...form.getInputProps("phone")} />
        <Select
          label="Source"
          allowDeselect={false}
          data={optionsOf(ApplicationSource)}
          {...form.getInputProps("source")}
        />
      </FieldRow>
      <FileField kind="resume" label="Résumé" {...form.getInputProps("resumeId")} />
      <Text size="sm" c="dimmed">
        The profile belongs to {employer.name}, and no other employer sees it.
      </Text>
    </Form>
  );
}
