import { Select, Stack, Textarea } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import { detailsOf, FieldError } from "~/api/errors";
import { graphql } from "~/gql";
import type { QuestionFragment } from "~/gql/graphql";
import { Fact, Prose } from "~/ui/Facts";

graphql(`
  fragment Question on ScreeningQuestion {
    id
    text
    kind
    choices
    isRequired
  }
`);

/** What a form holds: the answer to each question, by the question's id. */
export type Typed = Record<string, string | null>;

function choicesOf({ kind, choices }: QuestionFragment) {
  return kind === "YES_NO" ? ["Yes", "No"] : kind === "CHOICE" ? choices : undefined;
}

/** A choice that the question no longer offers is no answer. */
function answerTo(question: QuestionFragment, typed: Typed) {
  const text = typed[question.id] ?? "";
  return choicesOf(question)?.includes(text) === false ? "" : text;
}

interface Props<Values> {
  questions: QuestionFragment[];
  form: UseFormReturnType<Values>;
}

export function AnswerInputs<Values extends { answers: Typed }>({ questions, form }: Props<Values>) {
  return questions.map((question) => {
    const [choices, value] = [choicesOf(question), answerTo(question, form.values.answers)];
    const input = {
      label: question.text,
      withAsterisk: question.isRequired,
      "aria-required": question.isRequired,
      ...form.getInputProps(`answers.${question.id}`),
    };
    return choices ? (
      <Select key={question.id} placeholder="Choose" data={choices} {...input} value={value || null} />
    ) : (
      <Textarea key={question.id} rows={2} {...input} value={value} />
    );
  });
}

/** Gives `send` the answers as a create takes them. A refusal of one shows beside its question. */
export async function sendAnswers(
  questions: QuestionFragment[],
  typed: Typed,
  send: (answers: { questionId: string; text: string }[]) => Promise<unknown>,
) {
  const answers = questions.flatMap((question) => {
    const text = answerTo(question, typed);
    if (text.trim()) return { questionId: question.id, text };
    if (question.isRequired) throw new FieldError(`answers.${question.id}`, "This question needs an answer.");
    return [];
  });
  try {
    await send(answers);
  } catch (error) {
    const { path = "", field, fieldMessage = "" } = detailsOf(error);
    if (field === "answers" || field === "questionId") {
      throw new Error("The employer has just changed the questions. Check your answers, and send it again.");
    }
    const refused = answers[Number(/\banswers\.(\d+)/.exec(path)?.[1])];
    throw refused ? new FieldError(`answers.${refused.questionId}`, fieldMessage) : error;
  }
}

/** Each answer, under its question as it was asked. */
export function Answers({ of }: { of: { id: string; questionText: string; text: string }[] }) {
  if (of.length === 0) return null;
  return (
    <Stack component="dl" gap="xs" m={0}>
      {of.map(({ id, questionText, text }) => (
        <Fact key={id} label={questionText}>
          <Prose>{text}</Prose>
        </Fact>
      ))}
    </Stack>
  );
}
