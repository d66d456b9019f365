import { Input, Text, Textarea } from "@mantine/core";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { FileLinkFragment, ScorecardFragment } from "~/gql/graphql";
import { FileLink } from "~/ui/files";
import { Form } from "~/ui/Form";
import { RatingInput } from "~/ui/RatingInput";
import { useEditForm } from "~/ui/useEditForm";

const CreateScorecard = graphql(`
  mutation CreateScorecard($input: CreateScorecardInput!) {
    createScorecard(input: $input) {
      id
    }
  }
`);

const UpdateScorecard = graphql(`
  mutation UpdateScorecard($id: ID!, $input: UpdateScorecardInput!, $ifUpdatedAt: DateTime) {
    updateScorecard(id: $id, input: $input, ifUpdatedAt: $ifUpdatedAt) {
      id
    }
  }
`);

const CreateRating = graphql(`
  mutation CreateRating($input: CreateCriterionRatingInput!) {
    createCriterionRating(input: $input) {
      id
    }
  }
`);

const UpdateRating = graphql(`
  mutation UpdateRating($id: ID!, $rating: Int!) {
    updateCriterionRating(id: $id, input: { rating: $rating }) {
      id
    }
  }
`);

const DeleteRating = graphql(`
  mutation DeleteRating($id: ID!) {
    deleteCriterionRating(id: $id) {
      deletedId
    }
  }
`);

interface Rated {
  criterion: string;
  rating: number | null;
}

interface Props {
  interviewId: string;
  criteria: string[];
  resume?: FileLinkFragment | null;
  scorecard?: ScorecardFragment;
  onDone: () => void;
}

export function ScorecardForm({ interviewId, criteria, resume, scorecard, onDone }: Props) {
  const [create, update] = [useWrite(CreateScorecard), useWrite(UpdateScorecard)];
  const [rate, rerate, unrate] = [useWrite(CreateRating), useWrite(UpdateRating), useWrite(DeleteRating)];
  // `ratings` holds only the criteria that were touched here, since each is a row of its own.
  const form = useEditForm(
    { rating: scorecard?.rating ?? null, feedback: scorecard?.feedback ?? "", ratings: [] as Rated[] },
    scorecard?.updatedAt,
  );
  const stored = scorecard?.ratings.nodes ?? [];
  // A rating outlives a criterion that the job has dropped.
  const names = [...new Set([...criteria, ...stored.map(({ criterion }) => criterion)])];
  const among = <Row extends Rated>(rows: Row[], name: string) => rows.find(({ criterion }) => criterion === name);

  async function save(scorecardId: string, { criterion, rating }: Rated) {
    const id = among(stored, criterion)?.id;
    if (id) await (rating ? rerate({ id, rating }) : unrate({ id }));
    else if (rating) await rate({ input: { scorecardId, criterion, rating } });
  }

  async function submit({ rating, feedback, ratings }: typeof form.values) {
    if (!rating) throw new Error("Give an overall rating first.");
    const verdict = { rating, feedback: feedback || null };
    const touched = ratings.filter(({ criterion }) => names.includes(criterion));
    if (scorecard) {
      await update({ id: scorecard.id, input: verdict, ifUpdatedAt: form.version });
      await Promise.all(touched.map((each) => save(scorecard.id, each)));
    } else {
      const given = touched.flatMap((each) => (each.rating ? { ...each, rating: each.rating } : []));
      await create({ input: { interviewId, ...verdict, ratings: given } });
    }
    onDone();
  }

  return (
    <Form form={form} onSubmit={submit} submitLabel={scorecard ? "Save" : "Submit"}>
      {resume && (
        <Text size="sm">
          Résumé: <FileLink file={resume} />
        </Text>
      )}
      {names.map((criterion) => (
        <Input.Wrapper key={criterion} label={criterion} labelElement="div">
          <RatingInput
            label={criterion}
            value={(among(form.values.ratings, criterion) ?? among(stored, criterion))?.rating}
            onChange={(rating) =>
              form.setFieldValue("ratings", (rows) => [
                ...rows.filter((row) => row.criterion !== criterion),
                { criterion, rating },
              ])
            }
          />
        </Input.Wrapper>
      ))}
      <Input.Wrapper label="Overall" labelElement="div" withAsterisk>
        <RatingInput
          label="Overall"
          value={form.values.rating}
          onChange={(rating) => form.setFieldValue("rating", rating)}
        />
      </Input.Wrapper>
      <Textarea
        label="Reasons"
        description="Your colleagues read this, the other interviewers only after submitting theirs. The applicant never does."
        rows={5}
        data-autofocus
        {...form.getInputProps("feedback")}
      />
    </Form>
  );
}
