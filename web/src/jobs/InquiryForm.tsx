import { useMutation } from "@apollo/client/react";
import { Alert, Anchor, Text, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Link } from "react-router";
import { useUpload } from "~/api/upload";
import { graphql } from "~/gql";
import { useSession } from "~/session/session";
import { ResumeInput } from "~/ui/fields";
import { Form } from "~/ui/Form";
import { blanksToNull } from "~/ui/values";

const CreateInquiry = graphql(`
  mutation CreateInquiry($input: CreateInquiryInput!) {
    createInquiry(input: $input) {
      id
    }
  }
`);

export function InquiryForm({ jobId }: { jobId: string }) {
  const [create, { data }] = useMutation(CreateInquiry);
  const user = useSession().viewer?.user;
  const upload = useUpload();
  const form = useForm({
    initialValues: {
      fullName: user?.name ?? "",
      email: user?.email ?? "",
      phone: "",
      coverLetter: "",
      resume: null as File | null,
    },
  });

  async function submit({ fullName, email, resume, ...optional }: typeof form.values) {
    await create({
      variables: { input: { jobId, fullName, email, ...blanksToNull(optional), resumeId: await upload(resume) } },
    });
  }

  if (data?.createInquiry) {
    return (
      <Alert color="teal" title="Application sent">
        The employer will write to you. Your reference is {data.createInquiry.id}.
      </Alert>
    );
  }
  return (
    <Form form={form} onSubmit={submit} submitLabel="Send application">
      <Text size="sm" c="dimmed">
        {!user && "You need no account. "}To follow your application here,{" "}
        <Anchor component={Link} to="/profile" inherit>
          make a profile
        </Anchor>{" "}
        first.
      </Text>
      <TextInput label="Full name" required autoComplete="name" {...form.getInputProps("fullName")} />
      <TextInput label="Email" type="email" required autoComplete="email" {...form.getInputProps("email")} />
      <TextInput label="Phone" type="tel" autoComplete="tel" {...form.getInputProps("phone")} />
      <Textarea label="Cover letter" rows={4} {...form.getInputProps("coverLetter")} />
      <ResumeInput {...form.getInputProps("resume")} />
    </Form>
  );
}
