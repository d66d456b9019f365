import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import type { PipelineCardFragment } from "~/gql/graphql";
import { MoveApplication, stageLabels } from "./moves";

export function ApplicationMoves({ application }: { application: PipelineCardFragment }) {
  const move = useWrite(MoveApplication);
  return (
    <MoveButtons
      row={application}
      labels={stageLabels}
      final={["WITHDRAWN"]}
      onMove={(to) => move({ id: application.id, from: application.stage, to })}
    />
  );
}
