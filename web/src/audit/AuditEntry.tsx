import { Anchor, Text } from "@mantine/core";
import { Link } from "react-router";
import { isMasked } from "~/access/access";
import { nameOfField, nameOfType } from "~/api/words";
import { graphql } from "~/gql";
import type { AuditEntryFragment } from "~/gql/graphql";
import { InspectLink } from "~/inspector/InspectLink";
import { nameOf } from "~/inspector/rowName";
import { addressWith } from "~/ui/address";
import { formatDateTime, joined, labelOf } from "~/ui/format";
import { LogEntry } from "./LogEntry";

graphql(`
  fragment AuditEntry on AuditEvent {
    id
    action
    subjectType
    subjectId
    changedFields
    from
    to
    createdAt
    apiKeyName
    accessLevel
    actor {
      id
      name
    }
    employer {
      id
      name
    }
    subject {
      ...RowName
    }
    access {
      id
      maskedFields
    }
  }
`);

const verbs = { CREATE: "added", UPDATE: "edited", MOVE: "moved", DELETE: "deleted" };

function detailOf({ action, from, to, accessLevel, changedFields }: AuditEntryFragment) {
  if (from && to) return `From “${labelOf(from)}” to “${labelOf(to)}”`;
  if (accessLevel && action !== "UPDATE") return labelOf(accessLevel);
  return (
    action === "UPDATE" &&
    changedFields.length > 0 &&
    `Changed: ${[...new Set(changedFields.map(nameOfField))].join(", ")}`
  );
}

export function AuditEntry({ event, showsEmployer }: { event: AuditEntryFragment; showsEmployer: boolean }) {
  const { action, subject } = event;
  const actor = event.apiKeyName ? `The key “${event.apiKeyName}”` : event.actor?.name;
  // An employer's admin reads only the team's accounts, so for them a missing actor may also be anyone else.
  const unknown = showsEmployer ? "A guest, or the system," : "Someone outside the team, or the system,";
  const who = (
    <Text span inherit fw={actor ? 600 : undefined}>
      {actor ?? (isMasked(event, "actor") ? "Someone hidden from you" : unknown)}
    </Text>
  );
  const missing = /^[0-]+$/.test(event.subjectId) ? "(an unknown address)" : "(gone, or hidden from you)";
  const about = (
    <Anchor component={Link} to={addressWith({ about: event.subjectId })} inherit title="Show only its history">
      {subject ? nameOf(subject).replace(` · ${event.employer?.name}`, "") : missing}
    </Anchor>
  );
  return (
    <LogEntry
      detail={joined(formatDateTime(event.createdAt), showsEmployer && event.employer?.name, detailOf(event))}
      beside={<InspectLink type="AuditEvent" id={event.id} />}
    >
      {action === "SIGN_IN" ? (
        <>{about} signed in</>
      ) : action === "SIGN_IN_FAILED" ? (
        <>Someone failed to sign in as {about}</>
      ) : (
        <>
          {who} {verbs[action]} the {nameOfType(event.subjectType)} {about}
        </>
      )}
    </LogEntry>
  );
}
