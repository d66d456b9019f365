import type { ApolloCache } from "@apollo/client";
import { useApolloClient } from "@apollo/client/react";
import { useRef, useState } from "react";
import { refreshScreen } from "~/api/refreshScreen";
import { useChanges } from "~/api/useChanges";
import {
  followsFor,
  labelsFor,
  MoveApplication,
  moveOf,
  RejectApplication,
  rejectionOf,
  stageReasons,
  titleOf,
} from "~/applications/moves";
import type { MoveApplicationMutation, PipelineCardFragment, Stage } from "~/gql/graphql";
import { joined } from "~/ui/format";
import type { Letter } from "~/ui/LetterInputs";
import { settle } from "~/ui/settle";
import { showError } from "~/ui/showError";
import { isSetback } from "~/ui/Status";
import { useQuestion } from "~/ui/useQuestion";
import { PipelineColumn, placeCard, type Scope } from "./column";

export type Board = ReturnType<typeof useBoard>;

/** What a board's columns and cards share: the card in hand, and moves by anyone. */
export function useBoard(scope: Scope) {
  const client = useApolloClient();
  const [dragged, setDragged] = useState<PipelineCardFragment | null>(null);
  const [lastMove, setLastMove] = useState<{ card: PipelineCardFragment; to: Stage }>();
  const moving = useRef(new Set<string>());
  const { ask, dialog } = useQuestion();
  useChanges("applications", scope.employerId, { refetch: () => client.refetchQueries({ include: [PipelineColumn] }) });

  // Several cards may be on their way at once, which useAction would not allow. One card may not.
  async function commit(card: PipelineCardFragment, to: Stage, reason?: string, letter?: Letter) {
    if (moving.current.has(card.id)) return;
    moving.current.add(card.id);
    setLastMove({ card, to });
    settle();
    try {
      const landing = {
        // The card lands at once, with no moves until the server has said which are open there.
        optimisticResponse: {
          moveApplication: {
            ...card,
            stage: to,
            lastActivityAt: new Date().toISOString(),
            access: { ...card.access, moves: [] },
          },
        },
        update: (cache: ApolloCache, { data }: { data?: MoveApplicationMutation | null }) =>
          data?.moveApplication && placeCard(cache, scope, data.moveApplication),
      };
      await (letter
        ? client.mutate({ mutation: RejectApplication, variables: rejectionOf(card, reason, letter), ...landing })
        : client.mutate({ mutation: MoveApplication, variables: moveOf(card, to, reason), ...landing }));
    } catch (error) {
      setLastMove(undefined);
      await refreshScreen(client);
      throw error;
    } finally {
      moving.current.delete(card.id);
    }
  }

  /** A slip of the hand must not end an application. */
  function move(card: PipelineCardFragment, to: Stage) {
    const [label, question] = [labelsFor(card)[to], followsFor(card)[to]];
    const action = (reason?: string, letter?: Letter) => commit(card, to, reason, letter);
    if (!question) return void action().catch(showError);
    const title = joined(label, titleOf(card));
    ask({ label, title, question, reason: stageReasons[to], positive: !isSetback(to), action });
  }

  return { scope, dragged, setDragged, lastMove, move, dialog };
}
