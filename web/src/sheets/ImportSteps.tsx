import { useQuery } from "@apollo/client/react";
import { Alert, Button, List, Progress, Text } from "@mantine/core";
import { useEffect } from "react";
import { Link } from "react-router";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import { ConfirmButton } from "~/ui/DialogButton";
import { capitalised, counted, joined } from "~/ui/format";
import { Empty, Loaded } from "~/ui/Loaded";
import { RowCard } from "~/ui/RowCard";
import { isRunning, isWaiting, outcomeOf } from "./import";
import { MatchForm } from "./MatchForm";
import { Problems } from "./Problems";

const Import = graphql(`
  query Import($id: ID!) {
    import(id: $id) {
      ...ImportSummary
      ...ImportMatch
      failure
      notes
    }
  }
`);

const CancelImport = graphql(`
  mutation CancelImport($id: ID!) {
    cancelImport(id: $id) {
      ...ImportSummary
    }
  }
`);

/** One import, from its match to its report. It runs on the server, so the page may be closed meanwhile. */
export function ImportSteps({ id }: { id: string }) {
  const query = useQuery(Import, { variables: { id } });
  const cancel = useWrite(CancelImport);
  const { data, startPolling, stopPolling } = query;
  const running = data?.import ? isRunning(data.import) : false;
  useEffect(() => {
    if (running) startPolling(700);
    return stopPolling;
  }, [running, startPolling, stopPolling]);

  return (
    <Loaded query={query}>
      {({ import: found }) => {
        if (!found) return <Empty>This import is gone, or is not yours. Upload the file again.</Empty>;
        const { status, kind, rows, created, unchanged, refused } = found;
        const giveUp = (running || isWaiting(found)) && (
          <ConfirmButton
            label={status === "IMPORTING" ? "Stop" : "Discard"}
            question={
              status === "IMPORTING"
                ? "What has been added stays. Importing the file again adds the rest."
                : "Nothing has been added. What was read from the file is deleted."
            }
            action={() => cancel({ id })}
          />
        );
        const onward = status === "DONE" && (
          <Button component={Link} to={kind === "jobs" ? "../jobs?tab=drafts" : "../pipeline"} size="xs">
            {kind === "jobs" ? "See the drafts" : "See the pipeline"}
          </Button>
        );
        return (
          <>
            <RowCard
              title={found.fileName || "A file"}
              status={status}
              subtitle={joined(capitalised(kind), counted(rows, "row"))}
              actions={giveUp || onward}
            >
              {running && <Progress aria-label="Progress" value={(100 * (created + unchanged + refused)) / rows} />}
              <Text component="output" fw={500}>
                {outcomeOf(found)} {running && "You can leave this page meanwhile."}
              </Text>
              {found.failure && <Alert color="red">This stopped, because {found.failure}.</Alert>}
              <List size="sm" c="dimmed">
                {found.notes.map((note) => (
                  <List.Item key={note}>{note}</List.Item>
                ))}
              </List>
            </RowCard>
            {refused > 0 && !running && <Problems id={id} total={refused} />}
            {isWaiting(found) && <MatchForm of={found} />}
          </>
        );
      }}
    </Loaded>
  );
}
