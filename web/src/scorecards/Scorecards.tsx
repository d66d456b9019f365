import { useQuery } from "@apollo/client/react";
import { Divider, Group, Stack, Text } from "@mantine/core";
import { mayAddTo, mayUpdate } from "~/access/access";
import { graphql } from "~/gql";
import type { FileLinkFragment, ScorecardFragment } from "~/gql/graphql";
import { useSession } from "~/session/session";
import { DialogButton } from "~/ui/DialogButton";
import { Fact, Facts, Prose } from "~/ui/Facts";
import { joined } from "~/ui/format";
import { Loaded } from "~/ui/Loaded";
import { Notice } from "~/ui/Notice";
import { RowCard } from "~/ui/RowCard";
import { useSettleOnChange } from "~/ui/settle";
import { Ago } from "~/ui/time";
import { ScorecardForm } from "./ScorecardForm";

graphql(`
  fragment Scorecard on Scorecard {
    id
    rating
    feedback
    updatedAt
    author {
      id
      name
    }
    ratings(first: 100) {
      nodes {
        id
        criterion
        rating
      }
    }
    access {
      ...RowAccess
    }
  }
`);

export const ScorecardsDocument = graphql(`
  query Scorecards($id: ID!) {
    interview(id: $id) {
      id
      status
      interviewers {
        id
        name
      }
      scoredBy {
        id
        name
      }
      scorecards(first: 50) {
        nodes {
          ...Scorecard
        }
      }
      access {
        ...RowAccess
      }
    }
  }
`);

interface Props {
  interviewId: string;
  applicant?: string | null;
  criteria: string[];
  resume?: FileLinkFragment | null;
}

const list = new Intl.ListFormat("en");
const namesOf = (people: { name: string }[]) => list.format(people.map(({ name }) => name));

/** Each interviewer's own verdict on one interview. */
export function Scorecards({ applicant, ...props }: Props) {
  const query = useQuery(ScorecardsDocument, { variables: { id: props.interviewId } });
  const me = useSession().viewer?.user.id;
  // The next interview's buttons lie below, and move with these.
  useSettleOnChange(JSON.stringify(query.data?.interview?.scorecards.nodes.map(({ updatedAt }) => updatedAt)));
  return (
    <Loaded query={query}>
      {({ interview }) => {
        if (!interview || interview.interviewers.length + interview.scorecards.nodes.length === 0) return null;
        const { interviewers, scoredBy, scorecards, status } = interview;
        const own = scorecards.nodes.find(({ author }) => author?.id === me);
        const awaited = interviewers.filter(({ id }) => !scoredBy.some((scorer) => scorer.id === id));
        const isCancelled = status === "CANCELLED";
        return (
          <Stack component="section" aria-label="Scorecards" gap="xs">
            <Divider />
            <Group justify="space-between" gap="xs">
              <div>
                <Text size="sm" fw={600}>
                  Scorecards
                </Text>
                <Text size="sm" c="dimmed">
                  {joined(
                    scoredBy.length > 0 ? `Submitted by ${namesOf(scoredBy)}` : "None submitted",
                    !isCancelled && awaited.length > 0 && `Waiting for ${namesOf(awaited)}`,
                  )}
                </Text>
              </div>
              <DialogButton
                label={own ? "Edit my scorecard" : "Write my scorecard"}
                title={joined("Scorecard", applicant)}
                variant={own ? "default" : "light"}
                hidden={own ? !mayUpdate(own, "rating") : !mayAddTo(interview, "scorecards")}
              >
                {(close) => <ScorecardForm {...props} scorecard={own} onDone={close} />}
              </DialogButton>
            </Group>
            {scoredBy.length > 0 && awaited.some(({ id }) => id === me) && (
              <Notice color="gray">
                {isCancelled
                  ? "The others' scorecards stay hidden from you, since the interview was cancelled before you submitted yours."
                  : "The others' scorecards are hidden until you submit yours, so that they do not sway you."}
              </Notice>
            )}
            {scorecards.nodes.map((scorecard) => (
              <Scorecard key={scorecard.id} scorecard={scorecard} />
            ))}
          </Stack>
        );
      }}
    </Loaded>
  );
}

function Scorecard({ scorecard }: { scorecard: ScorecardFragment }) {
  return (
    <RowCard
      row={scorecard}
      title={scorecard.author?.name ?? "A former colleague"}
      subtitle={<Ago time={scorecard.updatedAt} />}
    >
      <Facts>
        <Fact label="Overall">{scorecard.rating} of 5</Fact>
        {scorecard.ratings.nodes.map(({ id, criterion, rating }) => (
          <Fact key={id} label={criterion}>
            {rating} of 5
          </Fact>
        ))}
      </Facts>
      <Prose>{scorecard.feedback}</Prose>
    </RowCard>
  );
}
