import { Alert, Anchor, Text, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useSessionStorage } from "@mantine/hooks";
import { Link } from "react-router";
import { type Attachment, useAttach } from "~/api/upload";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { QuestionFragment } from "~/gql/graphql";
import { AnswerInputs, sendAnswers, type Typed } from "~/screening/answers";
import { useSignInLink } from "~/session/returnTo";
import { FileField } from "~/ui/files";
import { Form } from "~/ui/Form";
import { blanksToNull } from "~/ui/values";
import { letterFor } from "./letter";

const CreateInquiry = graphql(`
  mutation CreateInquiry($input: CreateInquiryInput!) {
    createInquiry(input: $input) {
      id
    }
  }
`);

/** A guest cannot read an inquiry back, so the tab remembers that it was sent. */
function useSentInquiry(jobId: string) {
  return useSessionStorage<string>({
    key: `hiregate.inquiry.${jobId}`,
    defaultValue: "",
    getInitialValueInEffect: false,
  });
}

export function InquiryForm({ jobId, questions }: { jobId: string; questions: QuestionFragment[] }) {
  const create = useWrite(CreateInquiry);
  const [sentFrom, setSentFrom] = useSentInquiry(jobId);
  const signUp = useSignInLink({ isNew: true });
  const attach = useAttach();
  const letter = letterFor(jobId);
  const form = useForm({
    initialValues: {
      fullName: "",
      email: "",
      phone: "",
      coverLetter: letter.read(),
      resumeId: null as Attachment,
      answers: {} as Typed,
    },
    onValuesChange: letter.keep,
  });

  async function submit(values: typeof form.values) {
    const { fullName, email, answers: typed, ...optional } = values;
    const input = { jobId, fullName, email, ...blanksToNull(optional), resumeId: await attach(values, "resumeId") };
    await sendAnswers(questions, typed, (answers) => create({ input: { ...input, answers } }));
    letter.drop();
    form.setValues({ fullName: "", email: "", phone: "", coverLetter: "", resumeId: null, answers: {} });
    setSentFrom(email);
  }

  if (sentFrom) {
    return (
      <Alert color="teal" title="Application sent">
        The employer will write to {sentFrom}.{" "}
        <Anchor component="button" inherit onClick={() => setSentFrom("")}>
          Apply as someone else
        </Anchor>
      </Alert>
    );
  }
  return (
    <Form form={form} onSubmit={submit} submitLabel="Send application">
      <Text size="sm" c="dimmed">
        You need no account. To follow your application here,{" "}
        <Anchor component={Link} to={signUp} inherit>
          make an account
        </Anchor>{" "}
        first, and you come straight back.
      </Text>
      <TextInput label="Full name" required autoComplete="name" {...form.getInputProps("fullName")} />
      <TextInput
        label="Email"
        inputMode="email"
        autoCapitalize="none"
        required
        autoComplete="email"
        {...form.getInputProps("email")}
      />
      <TextInput label="Phone" type="tel" autoComplete="tel" {...form.getInputProps("phone")} />
      <AnswerInputs questions={questions} form={form} />
      <Textarea label="Cover letter" rows={4} {...form.getInputProps("coverLetter")} />
      <FileField kind="resume" label="Résumé" {...form.getInputProps("resumeId")} />
    </Form>
  );
}
