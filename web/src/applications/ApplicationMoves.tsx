import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import type { PipelineCardFragment } from "~/gql/graphql";
import { finalStages, MoveApplication, stageLabels } from "./moves";

export function ApplicationMoves({ application }: { application: PipelineCardFragment }) {
  const move = useWrite(MoveApplication);
  return (
    <MoveButtons
      row={application}
      name={application.job?.title}
      labels={stageLabels}
      final={finalStages}
      onMove={(to) => move({ id: application.id, from: application.stage, to })}
    />
  );
}
