import { Text } from "@mantine/core";
import type { ComponentProps } from "react";
import { isMasked, mayUpdate, type MoveLabels, movesOf } from "~/access/access";
import { Masked } from "~/access/Masked";
import { forTheTeam, MoveButtons } from "~/access/MoveButtons";
import { useWrite } from "~/api/useWrite";
import { graphql } from "~/gql";
import type { OfferCardFragment, OfferStatus } from "~/gql/graphql";
import { Confidential } from "~/jobs/Confidential";
import { DialogButton } from "~/ui/DialogButton";
import { Fact, Facts, Prose } from "~/ui/Facts";
import { formatDate, formatDateTime, formatPay, joined } from "~/ui/format";
import { Notice } from "~/ui/Notice";
import { RowCard } from "~/ui/RowCard";
import { useIsPast } from "~/ui/time";
import { OfferForm } from "./OfferForm";
import { StartDateForm } from "./StartDateForm";

graphql(`
  fragment OfferCard on Offer {
    id
    status
    statusReason
    declineReason
    salary
    currency
    salaryPeriod
    startDate
    expiresAt
    notes
    updatedAt
    isConfidential
    replaces {
      id
      status
      salary
      currency
      salaryPeriod
      startDate
      expiresAt
    }
    revisions(first: 1) {
      nodes {
        id
        status
      }
    }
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
  mutation MoveOffer($id: ID!, $from: OfferStatus!, $to: OfferStatus!, $reason: String, $ifUpdatedAt: DateTime!) {
    moveOffer(id: $id, from: $from, to: $to, reason: $reason, ifUpdatedAt: $ifUpdatedAt) {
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

/** An offer that has lapsed before it was sent can only go back. */
const retreats: MoveLabels<OfferStatus> = { DRAFT: labels.DRAFT, WITHDRAWN: labels.WITHDRAWN };

const live: OfferStatus[] = ["DRAFT", "PENDING_APPROVAL", "APPROVED", "SENT"];

function earlierTerms({ salary, startDate, expiresAt, ...terms }: NonNullable<OfferCardFragment["replaces"]>) {
  const words = joined(
    formatPay(terms, salary),
    startDate && `starts ${formatDate(startDate)}`,
    expiresAt && `answer by ${formatDateTime(expiresAt)}`,
  );
  return words ? `Earlier terms: ${words}` : "This revises an earlier offer.";
}

type Props = {
  offer: OfferCardFragment;
  /** Left out on the applicant's own card. */ applicant?: string | null;
} & Partial<Pick<ComponentProps<typeof RowCard>, "title" | "to" | "subtitle">>;

/** The recruiter, the approver and the seeker all get this card. Their buttons differ because `access` does. */
export function OfferCard({ offer, applicant, title, ...heading }: Props) {
  const move = useWrite(MoveOffer);
  const pay = formatPay(offer, offer.salary);
  const { id, status, expiresAt, updatedAt, replaces } = offer;
  const expired = useIsPast(expiresAt) && live.includes(status);
  const isBeingRevised = offer.revisions.nodes.some((revision) => live.includes(revision.status));
  // Whoever may withdraw a sent offer may revise it, unless it is to themselves.
  const mayRevise = status === "SENT" && movesOf(offer, retreats).length > 0 && !isMasked(offer, "notes");
  const terms = pay ? `the offer of ${pay}` : "the offer";
  const told =
    status === "SENT" ? `${applicant ?? "The applicant"} is told, and can no longer accept it.` : "It was never sent.";
  return (
    <RowCard
      row={offer}
      title={title ?? (replaces ? "Revised offer" : "Offer")}
      badge={title && <Confidential of={offer} />}
      {...heading}
      status={expired && status === "SENT" ? "EXPIRED" : status}
      actions={
        <>
          {/* `ifUpdatedAt` ties an approval to the terms that are on screen. */}
          <MoveButtons
            row={offer}
            name={joined(applicant, pay)}
            labels={expired && status !== "SENT" ? retreats : labels}
            follows={{
              DRAFT: "The offer can be edited again, and then needs a new approval.",
              SENT: `${applicant ?? "The applicant"} sees ${terms} at once, and can accept it. ${replaces?.status === "SENT" ? "It replaces the earlier offer, which can no longer be accepted." : "After that, only a revision changes its terms."}`,
              ACCEPTED: `This accepts ${terms}, and ${applicant ? `${applicant} is` : "you are"} hired. Only the employer can undo that.`,
              DECLINED: `This turns down ${terms} for good, and the hiring team is told.`,
              WITHDRAWN: `This withdraws ${terms} for good. ${told}`,
            }}
            reasons={{
              DRAFT: forTheTeam,
              WITHDRAWN: forTheTeam,
              DECLINED: { description: "The hiring team reads this." },
            }}
            onMove={(to, reason) => move({ id, from: status, to, reason, ifUpdatedAt: updatedAt })}
          />
          <DialogButton label="Edit" title={joined("Edit offer", applicant)} hidden={!mayUpdate(offer, "expiresAt")}>
            {(close) => <OfferForm offer={offer} onDone={close} />}
          </DialogButton>
          <DialogButton label="Revise" title={joined("Revise offer", applicant)} hidden={!mayRevise || isBeingRevised}>
            {(close) => <OfferForm offer={offer} revises onDone={close} />}
          </DialogButton>
          <DialogButton
            label="Change start date"
            title={joined("Change start date", applicant)}
            hidden={status !== "ACCEPTED" || !mayUpdate(offer, "startDate")}
          >
            {(close) => <StartDateForm offer={offer} onDone={close} />}
          </DialogButton>
        </>
      }
    >
      {expired && (
        <Notice>
          {status === "SENT"
            ? "The time to answer has passed, so this offer can no longer be accepted."
            : "The time to answer has passed. This offer needs a new one, set while it is a draft, before it can be sent."}
        </Notice>
      )}
      {status === "REPLACED" && <Notice color="gray">A revised offer has taken the place of these terms.</Notice>}
      {status === "SENT" && isBeingRevised && (
        <Notice color="indigo">A revision is being prepared. These terms stand until it is sent.</Notice>
      )}
      <Facts>
        <Fact label="Pay">
          <Masked row={offer} field="salary">
            {pay}
          </Masked>
        </Fact>
        <Fact label="Starts">{offer.startDate && formatDate(offer.startDate)}</Fact>
        <Fact label="Answer by">{expiresAt && formatDateTime(expiresAt)}</Fact>
        <Fact label="Approved by">
          <Masked row={offer} field="approvedBy">
            {offer.approvedBy?.name}
          </Masked>
        </Fact>
        {offer.declineReason && <Fact label="Why declined">{offer.declineReason}</Fact>}
        {offer.statusReason && (status === "DRAFT" || status === "WITHDRAWN") && (
          <Fact label={status === "DRAFT" ? "Why sent back" : "Why withdrawn"}>{offer.statusReason}</Fact>
        )}
      </Facts>
      {replaces && (
        <Text size="sm" c="dimmed">
          {earlierTerms(replaces)}
        </Text>
      )}
      <Prose>{offer.notes}</Prose>
    </RowCard>
  );
}
