import { Badge } from "@mantine/core";
import { labelOf } from "./format";

const colors = {
  blue: ["APPLIED", "NEW", "SCHEDULED", "SENT"],
  cyan: ["SCREENING", "ENDORSED", "APPROVED"],
  violet: ["INTERVIEW"],
  orange: ["OFFER", "PENDING", "PENDING_REVIEW", "PENDING_APPROVAL", "INVESTIGATING", "PAUSED"],
  teal: ["HIRED", "VERIFIED", "PUBLISHED", "ACCEPTED", "COMPLETED", "CONVERTED", "RESOLVED", "SUCCEEDED", "DONE"],
  red: ["REJECTED", "DECLINED", "SUSPENDED", "NO_SHOW", "SPAM", "EXPIRED", "STOPPED", "TAKEN_DOWN", "FAILED"],
};

export function colorOf(state: string) {
  return Object.entries(colors).find(([, states]) => states.includes(state))?.[0] ?? "gray";
}

/** Whether reaching a state ends or refuses something. */
export function isSetback(state: string) {
  return [...colors.red, "WITHDRAWN", "CANCELLED", "CLOSED"].includes(state);
}

export function Status({ of }: { of: string }) {
  return <Badge color={colorOf(of)}>{labelOf(of)}</Badge>;
}
