import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import type { PipelineCardFragment } from "~/gql/graphql";
import {
  followsFor,
  labelsFor,
  MoveApplication,
  moveOf,
  RejectApplication,
  rejectionOf,
  stageReasons,
  titleOf,
} from "./moves";

export function ApplicationMoves({ application }: { application: PipelineCardFragment }) {
  const move = useWrite(MoveApplication);
  const reject = useWrite(RejectApplication);
  return (
    <MoveButtons
      row={application}
      name={titleOf(application)}
      labels={labelsFor(application)}
      follows={followsFor(application)}
      reasons={stageReasons}
      onMove={(to, reason, letter) =>
        letter ? reject(rejectionOf(application, reason, letter)) : move(moveOf(application, to, reason))
      }
    />
  );
}
