import { useMutation } from "@apollo/client/react";
import { Select, Text, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { graphql } from "~/gql";
import { ReportReason } from "~/gql/graphql";
import { DialogButton } from "~/ui/DialogButton";
import { Form } from "~/ui/Form";
import { optionsOf } from "~/ui/format";

const CreateReport = graphql(`
  mutation CreateReport($input: CreateReportInput!) {
    createReport(input: $input) {
      id
    }
  }
`);

export function ReportJobButton({ jobId }: { jobId: string }) {
  return <DialogButton label="Report this job">{() => <ReportForm jobId={jobId} />}</DialogButton>;
}

function ReportForm({ jobId }: { jobId: string }) {
  const [create, { data }] = useMutation(CreateReport);
  const form = useForm({ initialValues: { subject: "", reason: null as ReportReason | null, description: "" } });
  if (data) return <Text>Thank you. The platform's staff will look into it.</Text>;
  return (
    <Form
      form={form}
      submitLabel="Send report"
      onSubmit={(values) => create({ variables: { input: { ...values, targetType: "JOB", targetId: jobId } } })}
    >
      <TextInput label="What is wrong?" required data-autofocus {...form.getInputProps("subject")} />
      <Select label="Kind" data={optionsOf(ReportReason)} {...form.getInputProps("reason")} />
      <Textarea label="Details" rows={4} {...form.getInputProps("description")} />
    </Form>
  );
}
