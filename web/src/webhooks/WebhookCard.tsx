import { Alert } from "@mantine/core";
import type { ReactNode } from "react";
import { mayUpdate } from "~/access/access";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { WebhookCardFragment } from "~/gql/graphql";
import { ActionButton } from "~/ui/ActionButton";
import { ConfirmButton, DialogButton } from "~/ui/DialogButton";
import { formatDateTime, joined } from "~/ui/format";
import { RowCard } from "~/ui/RowCard";
import { useIsPast } from "~/ui/time";
import { RotateForm } from "./Secret";
import { labelOfType } from "./webhook";
import { EditWebhookForm, UpdateWebhook } from "./WebhookForm";

const DeleteWebhook = graphql(`
  mutation DeleteWebhook($id: ID!) {
    deleteWebhook(id: $id) {
      deletedId
    }
  }
`);

interface Props {
  webhook: WebhookCardFragment;
  /** Where its deliveries are. */
  to?: string;
  /** Further buttons. */
  children?: ReactNode;
}

export function WebhookCard({ webhook, to, children }: Props) {
  const { id, url, types, isActive, rotatedAt, apiKey, access } = webhook;
  const update = useWrite(UpdateWebhook);
  const remove = useWrite(DeleteWebhook);
  const keyHasEnded = useIsPast(apiKey.revokedAt ?? apiKey.expiresAt);
  return (
    <RowCard
      row={webhook}
      title={<span style={{ overflowWrap: "anywhere" }}>{url}</span>}
      to={to}
      status={isActive ? undefined : "PAUSED"}
      subtitle={joined(
        `Reads as “${apiKey.name}”`,
        types.length > 0 ? types.map(labelOfType).join(", ") : "Every kind of change",
        rotatedAt && `secret replaced on ${formatDateTime(rotatedAt)}`,
      )}
      actions={
        <>
          {children}
          {mayUpdate(webhook, "url") && (
            <ActionButton variant="default" action={() => update({ id, input: { isActive: !isActive } })}>
              {isActive ? "Pause" : "Resume"}
            </ActionButton>
          )}
          <DialogButton label="Edit" title="Edit the webhook" hidden={!mayUpdate(webhook, "url")}>
            {(close) => <EditWebhookForm webhook={webhook} onSaved={close} />}
          </DialogButton>
          <DialogButton label="Replace the secret" hidden={!mayUpdate(webhook, "url")}>
            {() => <RotateForm id={id} />}
          </DialogButton>
          {access.canDelete && (
            <ConfirmButton
              label="Delete"
              question={`Nothing more is sent to ${url}, not even what is waiting, and the log of its deliveries goes.`}
              action={() => remove({ id })}
            />
          )}
        </>
      }
    >
      {keyHasEnded && (
        <Alert color="red">Its API key has stopped working, so nothing is sent. Add a webhook with another key.</Alert>
      )}
    </RowCard>
  );
}
