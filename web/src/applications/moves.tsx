import type { ReactNode } from "react";
import { forTheTeam } from "~/access/MoveButtons";
import { graphql } from "~/gql";
import { type PipelineCardFragment, RejectionReason, type Stage } from "~/gql/graphql";
import { joined, optionsOf } from "~/ui/format";
import type { Letter } from "~/ui/LetterInputs";
import type { Reason } from "~/ui/useQuestion";
import { WhatFollows } from "./WhatFollows";

graphql(`
  fragment PipelineCard on Application {
    id
    stage
    rating
    isConfidential
    lastActivityAt
    updatedAt
    job {
      id
      title
    }
    candidate {
      id
      fullName
    }
    access {
      ...RowAccess
    }
  }
`);

export const MoveApplication = graphql(`
  mutation MoveApplication($id: ID!, $from: Stage!, $to: Stage!, $reason: RejectionReason, $ifUpdatedAt: DateTime) {
    moveApplication(id: $id, from: $from, to: $to, reason: $reason, ifUpdatedAt: $ifUpdatedAt) {
      ...PipelineCard
    }
  }
`);

/** Its reply has the shape of a move's. */
export const RejectApplication = graphql(`
  mutation RejectApplication(
    $id: ID!
    $from: Stage!
    $reason: RejectionReason
    $message: String
    $sendMail: Boolean!
    $ifUpdatedAt: DateTime
  ) {
    moveApplication: rejectApplication(
      id: $id
      from: $from
      reason: $reason
      message: $message
      sendMail: $sendMail
      ifUpdatedAt: $ifUpdatedAt
    ) {
      ...PipelineCard
    }
  }
`);

const stageLabels = {
  HIRED: "Hire",
  OFFER: "Move to offer",
  INTERVIEW: "Move to interview",
  SCREENING: "Move to screening",
  APPLIED: "Move to applied",
  REJECTED: "Reject",
  WITHDRAWN: "Withdraw",
};

export function labelsFor({ stage }: PipelineCardFragment) {
  return stage === "HIRED" ? { ...stageLabels, OFFER: "Undo hire" } : stageLabels;
}

export const stageReasons: Partial<Record<Stage, Reason>> = {
  REJECTED: { options: optionsOf(RejectionReason), withLetter: true, ...forTheTeam },
};

/** The move fails if the application has changed since it was seen. An applicant sees few of its changes, so theirs asks only for the stage. */
export function moveOf({ id, stage, updatedAt }: PipelineCardFragment, to: Stage, reason?: string) {
  return {
    id,
    from: stage,
    to,
    reason: Object.values(RejectionReason).find((each) => each === reason),
    ifUpdatedAt: to === "WITHDRAWN" ? undefined : updatedAt,
  };
}

export function rejectionOf(card: PipelineCardFragment, why: string | undefined, letter: Letter) {
  const { id, from, reason, ifUpdatedAt } = moveOf(card, "REJECTED", why);
  return { id, from, reason, ifUpdatedAt, ...letter };
}

export function titleOf({ candidate, job }: PipelineCardFragment) {
  return joined(candidate?.fullName, job?.title);
}

/** What follows from each move that ends an application, or undoes a hire. */
export function followsFor({ id, stage, candidate, job }: PipelineCardFragment): Partial<Record<Stage, ReactNode>> {
  const [name, title] = [candidate?.fullName ?? "The applicant", job?.title ?? "this job"];
  const told = "and is told so if they have an account here.";
  return {
    HIRED: <WhatFollows id={id} summary={`${name} is hired as ${title}, ${told}`} />,
    OFFER:
      stage === "HIRED" &&
      `${name} is no longer hired as ${title}, ${told} An offer that they accepted is withdrawn for good. Back at the offer stage, you can make a new one or reject them.`,
    REJECTED: <WhatFollows id={id} summary={`${name} is turned down for ${title}.`} />,
    WITHDRAWN: (
      <WhatFollows
        id={id}
        summary={`Your application for ${title} ends, and the employer is told. You can send a new one while the job is open.`}
      />
    ),
  };
}
