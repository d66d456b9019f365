import { graphql } from "~/gql";
import type { Stage } from "~/gql/graphql";

graphql(`
  fragment PipelineCard on Application {
    id
    stage
    rating
    lastActivityAt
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

/** `from` makes the move fail if someone else has moved the application first. */
export const MoveApplication = graphql(`
  mutation MoveApplication($id: ID!, $from: Stage!, $to: Stage!) {
    moveApplication(id: $id, from: $from, to: $to) {
      ...PipelineCard
    }
  }
`);

export const stageLabels = {
  HIRED: "Hire",
  OFFER: "Move to offer",
  INTERVIEW: "Move to interview",
  SCREENING: "Move to screening",
  APPLIED: "Move to applied",
  REJECTED: "Reject",
  WITHDRAWN: "Withdraw",
};

/** No move leaves these. */
export const finalStages: Stage[] = ["HIRED", "WITHDRAWN"];
