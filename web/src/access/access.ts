import { graphql } from "~/gql";
import type { RowAccessFragment } from "~/gql/graphql";

graphql(`
  fragment RowAccess on Access {
    id
    updatableFields
    canDelete
    canAddTo
    maskedFields
    moves {
      to
      takesReason
      needsReason
    }
  }
`);

/** A row, with what the server says that the viewer may do to it. */
export interface Row {
  access: RowAccessFragment;
}

export function mayUpdate<R extends Row>(row: R, field: keyof R & string) {
  return row.access.updatableFields.includes(field);
}

/** Whether a field or a list is hidden from the viewer, as opposed to empty. */
export function isMasked<R extends { access: { maskedFields: string[] } }>(row: R, field: keyof R & string) {
  return row.access.maskedFields.includes(field);
}

/** Whether the viewer may create a row in one of this row's lists. */
export function mayAddTo(
  row: Row,
  list: "jobs" | "invitations" | "apiKeys" | "interviews" | "offers" | "members" | "questions" | "notes" | "scorecards",
) {
  return row.access.canAddTo.includes(list);
}

/** A button's label for each state that a type can reach, in the order that the buttons take. */
export type MoveLabels<State extends string> = Partial<Record<State, string>>;

/** The moves that are open to the viewer, typed and labelled. */
export function movesOf<State extends string>(row: Row, labels: MoveLabels<State>) {
  return (Object.entries(labels) as [State, string][]).flatMap(([to, label]) =>
    row.access.moves.filter((move) => move.to === to).map((move) => ({ ...move, to, label })),
  );
}
