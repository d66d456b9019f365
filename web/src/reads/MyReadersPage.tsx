import { useQuery } from "@apollo/client/react";
import { Text } from "@mantine/core";
import { LogEntry } from "~/audit/LogEntry";
import { applicationOf } from "~/inspector/rowName";
import { useSession } from "~/session/session";
import { formatDateTime, joined } from "~/ui/format";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { Reads, shownIn, verbs } from "./read";

export function MyReadersPage() {
  const { viewer } = useSession();
  const query = useQuery(Reads, { variables: { filter: { personId: viewer?.id } } });
  return (
    <Page
      title="Who saw my details"
      description="The employers that opened your contact details, résumé or expected pay, newest first."
    >
      <Paged query={query} spacing={6} empty="No employer has opened your details.">
        {(event) => {
          const job = event.subject && applicationOf(event.subject)?.job;
          return (
            <LogEntry detail={joined(formatDateTime(event.createdAt), job && `Your application for ${job.title}`)}>
              <Text span inherit fw={600}>
                {event.employer?.name ?? "An employer that is no longer listed"}
              </Text>{" "}
              {verbs[event.kind]} your {shownIn(event)}
            </LogEntry>
          );
        }}
      </Paged>
    </Page>
  );
}
