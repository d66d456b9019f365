import { ActionIcon, Checkbox, Select, Text, Textarea, TextInput } from "@mantine/core";
import { ArrowDown, ArrowUp } from "lucide-react";
import { mayAddTo, mayUpdate } from "~/access/access";
import { FieldError } from "~/api/errors";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { type JobSetupFragment, QuestionKind } from "~/gql/graphql";
import { ConfirmButton, DialogButton } from "~/ui/DialogButton";
import { Section } from "~/ui/Facts";
import { Form } from "~/ui/Form";
import { joined, labelOf, optionsOf } from "~/ui/format";
import { Empty } from "~/ui/Loaded";
import { RowCard } from "~/ui/RowCard";
import { useSettleOnChange } from "~/ui/settle";
import { useAction } from "~/ui/useAction";
import { useEditForm } from "~/ui/useEditForm";
import { linesOf } from "~/ui/values";

const CreateQuestion = graphql(`
  mutation CreateQuestion($input: CreateScreeningQuestionInput!) {
    createScreeningQuestion(input: $input) {
      id
    }
  }
`);

const UpdateQuestion = graphql(`
  mutation UpdateQuestion($id: ID!, $input: UpdateScreeningQuestionInput!, $ifUpdatedAt: DateTime) {
    updateScreeningQuestion(id: $id, input: $input, ifUpdatedAt: $ifUpdatedAt) {
      id
    }
  }
`);

const DeleteQuestion = graphql(`
  mutation DeleteQuestion($id: ID!, $ifUpdatedAt: DateTime!) {
    deleteScreeningQuestion(id: $id, ifUpdatedAt: $ifUpdatedAt) {
      deletedId
    }
  }
`);

type Question = JobSetupFragment["questions"]["nodes"][number];

const lastPosition = 1000;
const steps = [
  { step: -1, label: "Ask earlier", Icon: ArrowUp },
  { step: 1, label: "Ask later", Icon: ArrowDown },
];

export function Questions({ job }: { job: JobSetupFragment }) {
  const questions = job.questions.nodes;
  const update = useWrite(UpdateQuestion);
  const remove = useWrite(DeleteQuestion);
  const { run } = useAction();
  useSettleOnChange(questions.map(({ id }) => id).join());

  /** Positions may be equal, so a swap of two would not always move anything. */
  function place(question: Question, index: number) {
    const order = questions.filter((other) => other !== question).toSpliced(index, 0, question);
    return Promise.all(
      order.flatMap(({ id, position }, to) => (position === to ? [] : update({ id, input: { position: to } }))),
    );
  }

  return (
    <Section
      title="Screening questions"
      action={
        <DialogButton label="Add a question" hidden={!mayAddTo(job, "questions")}>
          {(close) => <QuestionForm job={job} onDone={close} />}
        </DialogButton>
      }
    >
      {questions.length === 0 && <Empty>None. Everyone who applies is asked what is listed here.</Empty>}
      {questions.map((question, index) => (
        <RowCard
          key={question.id}
          row={question}
          title={question.text}
          subtitle={joined(
            labelOf(question.kind),
            question.isRequired ? "Required" : "Optional",
            question.choices.join(" / "),
          )}
          actions={
            <>
              {mayUpdate(question, "position") &&
                steps.map(({ step, label, Icon }) => (
                  <ActionIcon
                    key={step}
                    variant="default"
                    size={30}
                    aria-label={label}
                    title={label}
                    data-action
                    disabled={!questions[index + step]}
                    onClick={() => run(() => place(question, index + step))}
                  >
                    <Icon size={14} />
                  </ActionIcon>
                ))}
              <DialogButton label="Edit question" hidden={!mayUpdate(question, "text")}>
                {(close) => <QuestionForm job={job} question={question} onDone={close} />}
              </DialogButton>
              {question.access.canDelete && (
                <ConfirmButton
                  label="Delete question"
                  question={`“${question.text}” is no longer asked. The answers that were given stay.`}
                  action={() => remove({ id: question.id, ifUpdatedAt: question.updatedAt })}
                />
              )}
            </>
          }
        />
      ))}
    </Section>
  );
}

function QuestionForm({ job, question, onDone }: { job: JobSetupFragment; question?: Question; onDone: () => void }) {
  const create = useWrite(CreateQuestion);
  const update = useWrite(UpdateQuestion);
  const form = useEditForm(
    {
      text: question?.text ?? "",
      kind: question?.kind ?? QuestionKind.Text,
      choices: question?.choices.join("\n") ?? "",
      isRequired: question?.isRequired ?? false,
    },
    question?.updatedAt,
  );

  async function submit(values: typeof form.values) {
    const choices = values.kind === "CHOICE" ? linesOf(values.choices) : [];
    if (values.kind === "CHOICE" && choices.length < 2) throw new FieldError("choices", "Give at least two choices.");
    const position = Math.min((job.questions.nodes.at(-1)?.position ?? -1) + 1, lastPosition);
    await (question
      ? update({ id: question.id, input: { ...form.changes(), choices }, ifUpdatedAt: form.version })
      : create({ input: { ...values, choices, position, jobId: job.id } }));
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel="Save">
      <TextInput label="Question" required data-autofocus {...form.getInputProps("text")} />
      <Select
        label="Kind of answer"
        allowDeselect={false}
        data={optionsOf(QuestionKind)}
        {...form.getInputProps("kind")}
      />
      {form.values.kind === "CHOICE" && (
        <Textarea label="Choices" description="One on each line." rows={4} {...form.getInputProps("choices")} />
      )}
      <Checkbox label="An answer is required" {...form.getInputProps("isRequired", { type: "checkbox" })} />
      <Text size="sm" c="dimmed">
        It is asked from now on. Earlier answers keep the question as it was put.
      </Text>
    </Form>
  );
}
