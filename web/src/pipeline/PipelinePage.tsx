import { Group, Kbd, Text, VisuallyHidden } from "@mantine/core";
import { ApplicationPanel } from "~/applications/ApplicationPanel";
import { JobSelect, useJobs } from "~/jobs/JobSelect";
import { ExportButton } from "~/sheets/ExportButton";
import { useEmployer } from "~/shell/Workspace";
import { AddApplicant } from "~/sourcing/AddApplicant";
import { useParam, useSearch } from "~/ui/address";
import { SearchInput } from "~/ui/fields";
import { labelOf } from "~/ui/format";
import { Page } from "~/ui/Page";
import { stages } from "./column";
import classes from "./pipeline.module.css";
import { StageColumn } from "./StageColumn";
import { useBoard } from "./useBoard";

export function PipelinePage() {
  const employer = useEmployer();
  const [jobId, setJobId] = useParam("job");
  const [search, setSearch] = useSearch();
  const scope = { employerId: employer.id, jobId, search };
  const { jobs } = useJobs();
  const board = useBoard(scope);
  const description = (
    <>
      {employer.name}. Other people's moves appear as they happen.{" "}
      <Text span inherit visibleFrom="md">
        Drag a card, or focus it and press <Kbd size="xs">Shift</Kbd> with <Kbd size="xs">←</Kbd> or{" "}
        <Kbd size="xs">→</Kbd>.
      </Text>
    </>
  );
  return (
    <Page wide title="Pipeline" description={description} actions={<ExportButton list="applicants" filter={scope} />}>
      <Group gap="xs" maw={700}>
        <SearchInput label="Search applicants" value={search} onSearch={setSearch} />
        <JobSelect value={jobId} onChange={setJobId} />
        <AddApplicant jobs={jobs} jobId={jobId} size="sm" />
      </Group>
      <div className={classes.board}>
        {stages.map((stage) => (
          <StageColumn key={stage} stage={stage} board={board} />
        ))}
      </div>
      <VisuallyHidden aria-live="polite">
        {board.lastMove && `${board.lastMove.card.candidate?.fullName} moved to ${labelOf(board.lastMove.to)}`}
      </VisuallyHidden>
      {board.dialog}
      <ApplicationPanel />
    </Page>
  );
}
