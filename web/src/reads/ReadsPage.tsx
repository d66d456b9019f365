import { useQuery } from "@apollo/client/react";
import { Anchor, Group, Select, Text } from "@mantine/core";
import { Link, useParams } from "react-router";
import { isMasked } from "~/access/access";
import { nameOfType } from "~/api/words";
import { LogEntry } from "~/audit/LogEntry";
import { type ReadEntryFragment, ReadKind } from "~/gql/graphql";
import { nameOf } from "~/inspector/rowName";
import { addressWith, useListParam, useParam, useSearch } from "~/ui/address";
import { SearchInput } from "~/ui/fields";
import { capitalised, formatDateTime, joined } from "~/ui/format";
import { OnlyOne } from "~/ui/Notice";
import { Page } from "~/ui/Page";
import { Paged } from "~/ui/Paged";
import { Reads, shownIn, verbs } from "./read";

/** One employer's record under its address, and every one that the viewer reads anywhere else. */
export function ReadsPage() {
  const { employerId } = useParams();
  const [search, setSearch] = useSearch();
  const [kind, setKind] = useListParam("kind", ReadKind);
  const [subjectId] = useParam("about");
  const [apiKeyId] = useParam("key");
  const query = useQuery(Reads, { variables: { filter: { employerId, search, kind, subjectId, apiKeyId } } });
  return (
    <Page
      title="Read log"
      description="Who saw contact details, résumés and expected pay, downloaded a file or exported a list. It never keeps the values."
    >
      <Group gap="xs" align="flex-end">
        <SearchInput label="Search by reader" value={search} onSearch={setSearch} />
        <Select<ReadKind>
          aria-label="Action"
          placeholder="Any action"
          flex="0 1 170px"
          clearable
          data={Object.values(ReadKind).map((value) => ({ value, label: capitalised(verbs[value]) }))}
          value={kind?.[0] ?? null}
          onChange={(chosen) => setKind(chosen ? [chosen] : undefined)}
        />
      </Group>
      {subjectId && <OnlyOne param="about" noun="item's readers" />}
      {apiKeyId && <OnlyOne param="key" noun="key's reads" />}
      <Paged query={query} spacing={6} empty="Nothing matches.">
        {(event) => <ReadEntry event={event} showsEmployer={!employerId} />}
      </Paged>
    </Page>
  );
}

function readerOf(event: ReadEntryFragment) {
  if (isMasked(event, "reader")) return "Someone hidden from you";
  if (event.apiKeyId) return event.apiKeyName ? `The key “${event.apiKeyName}”` : "A deleted key";
  return event.reader?.name ?? (event.employer ? "A former member" : "An operator");
}

function ReadEntry({ event, showsEmployer }: { event: ReadEntryFragment; showsEmployer: boolean }) {
  const { subject, subjectId, employer } = event;
  const type = nameOfType(event.subjectType);
  return (
    <LogEntry detail={joined(formatDateTime(event.createdAt), showsEmployer && employer?.name)}>
      <Text span inherit fw={600}>
        {readerOf(event)}
      </Text>{" "}
      {verbs[event.kind]} the {subjectId ? `${shownIn(event)} of the ${type} ` : `${type} list`}
      {subjectId && (
        <Anchor component={Link} to={addressWith({ about: subjectId })} inherit title="Show only its readers">
          {subject ? nameOf(subject).replace(` · ${employer?.name}`, "") : "(gone, or hidden from you)"}
        </Anchor>
      )}
    </LogEntry>
  );
}
