import { useEmployer } from "~/shell/Workspace";
import { Notice } from "~/ui/Notice";

/** Says that a list is not the employer's whole one, where the viewer has it only through a seat on some job's team. */
export function OwnJobsOnly({ noun }: { noun: string }) {
  if (!useEmployer().isViewer) return null;
  return (
    <Notice color="gray">
      You see the {noun} for the jobs on which you are the hiring manager or a recruiter. The others are closed to you.
    </Notice>
  );
}
