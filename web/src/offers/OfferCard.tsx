import type { ComponentProps } from "react";
import { mayUpdate } from "~/access/access";
import { Masked } from "~/access/Masked";
import { MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { OfferCardFragment } from "~/gql/graphql";
import { DialogButton } from "~/ui/DialogButton";
import { Fact, Facts, Prose } from "~/ui/Facts";
import { formatDate, formatPay } from "~/ui/format";
import { RowCard } from "~/ui/RowCard";
import { OfferForm } from "./OfferForm";

graphql(`
  fragment OfferCard on Offer {
    id
    status
    salary
    currency
    salaryPeriod
    startDate
    expiresAt
    notes
    updatedAt
    approvedBy {
      id
      name
    }
    access {
      ...RowAccess
    }
  }
`);

const MoveOffer = graphql(`
  mutation MoveOffer($id: ID!, $from: OfferStatus!, $to: OfferStatus!, $ifUpdatedAt: DateTime!) {
    moveOffer(id: $id, from: $from, to: $to, ifUpdatedAt: $ifUpdatedAt) {
      ...OfferCard
    }
  }
`);

const labels = {
  PENDING_APPROVAL: "Request approval",
  APPROVED: "Approve",
  SENT: "Send",
  ACCEPTED: "Accept",
  DRAFT: "Back to draft",
  DECLINED: "Decline",
  WITHDRAWN: "Withdraw offer",
};

type Props = { offer: OfferCardFragment } & Partial<Pick<ComponentProps<typeof RowCard>, "title" | "to" | "subtitle">>;

/** The recruiter, the approver and the seeker all get this card. Their buttons differ because `access` does. */
export function OfferCard({ offer, title, ...heading }: Props) {
  const move = useWrite(MoveOffer);
  const pay = formatPay(offer, offer.salary);
  return (
    <RowCard
      title={title ?? "Offer"}
      {...heading}
      status={offer.status}
      actions={
        <>
          {/* `ifUpdatedAt` ties an approval to the terms that are on screen. */}
          <MoveButtons
            row={offer}
            name={pay}
            labels={labels}
            final={["ACCEPTED", "DECLINED", "WITHDRAWN"]}
            onMove={(to) => move({ id: offer.id, from: offer.status, to, ifUpdatedAt: offer.updatedAt })}
          />
          {mayUpdate(offer, "salary") && (
            <DialogButton label="Edit" title="Edit offer">
              {(close) => <OfferForm offer={offer} onDone={close} />}
            </DialogButton>
          )}
        </>
      }
    >
      <Facts>
        <Fact label="Pay">{pay}</Fact>
        <Fact label="Starts">{offer.startDate && formatDate(offer.startDate)}</Fact>
        <Fact label="Answer by">{offer.expiresAt && formatDate(offer.expiresAt)}</Fact>
        <Fact label="Approved by">
          <Masked row={offer} field="approvedBy">
            {offer.approvedBy?.name}
          </Masked>
        </Fact>
      </Facts>
      <Prose>{offer.notes}</Prose>
    </RowCard>
  );
}
