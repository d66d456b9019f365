import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { KeyCardFragment } from "~/gql/graphql";
import { ConfirmButton } from "~/ui/DialogButton";
import { Fact, Facts } from "~/ui/Facts";
import { formatDateTime, joined, labelOf } from "~/ui/format";
import { Notice } from "~/ui/Notice";
import { RowCard } from "~/ui/RowCard";
import { Ago, Deadline, useIsPast } from "~/ui/time";

graphql(`
  fragment KeyCard on ApiKey {
    id
    name
    accessLevel
    readOnly
    tokenEnd
    expiresAt
    revokedAt
    lastUsedAt
    createdAt
    createdBy {
      id
      name
    }
    access {
      ...RowAccess
    }
  }
`);

const DeleteApiKey = graphql(`
  mutation DeleteApiKey($id: ID!) {
    deleteApiKey(id: $id) {
      deletedId
    }
  }
`);

export function KeyCard({ apiKey }: { apiKey: KeyCardFragment }) {
  const { id, name, expiresAt, revokedAt, lastUsedAt } = apiKey;
  const remove = useWrite(DeleteApiKey);
  const expired = useIsPast(expiresAt);
  const status = revokedAt ? "STOPPED" : expired ? "EXPIRED" : undefined;
  return (
    <RowCard
      title={name}
      status={status}
      subtitle={joined(
        labelOf(apiKey.accessLevel),
        apiKey.readOnly ? "reads only" : "reads and writes",
        `ends in ${apiKey.tokenEnd}`,
      )}
      actions={
        apiKey.access.canDelete && (
          <ConfirmButton
            label={status ? "Remove" : "Revoke"}
            question={
              status
                ? `“${name}” leaves this list, with its webhooks. The audit trail keeps its name.`
                : `Any program that uses “${name}” is refused from its next request, and its webhooks are deleted.`
            }
            action={() => remove({ id })}
          />
        )
      }
    >
      {revokedAt && (
        <Notice>
          It stopped on {formatDateTime(revokedAt)}, when the person who made it ceased to be an admin. Make a new key
          for the program that used it.
        </Notice>
      )}
      <Facts>
        <Fact label="Last used">{lastUsedAt ? <Ago time={lastUsedAt} /> : "Never"}</Fact>
        <Fact label="Works until">{expiresAt ? <Deadline time={expiresAt} /> : "No end date"}</Fact>
        <Fact label="Made">
          <Ago time={apiKey.createdAt} />
          {apiKey.createdBy && ` by ${apiKey.createdBy.name}`}
        </Fact>
        <Fact label="Its record">
          <Anchor component={Link} to={`../audit?key=${id}`} inherit underline="always">
            Changes
          </Anchor>
          {" and "}
          <Anchor component={Link} to={`../reads?key=${id}`} inherit underline="always">
            reads
          </Anchor>
        </Fact>
      </Facts>
    </RowCard>
  );
}
