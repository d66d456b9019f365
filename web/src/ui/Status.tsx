import { Badge } from "@mantine/core";
import { labelOf } from "./format";

const colors = {
  blue: ["APPLIED", "NEW", "SCHEDULED", "SENT"],
  cyan: ["SCREENING", "ENDORSED", "APPROVED"],
  violet: ["INTERVIEW"],
  orange: ["OFFER", "PENDING", "PENDING_REVIEW", "PENDING_APPROVAL", "INVESTIGATING", "PAUSED"],
  teal: ["HIRED", "VERIFIED", "PUBLISHED", "ACCEPTED", "COMPLETED", "CONVERTED", "RESOLVED"],
  red: ["REJECTED", "DECLINED", "SUSPENDED", "NO_SHOW", "SPAM"],
};

export function colorOf(state: string) {
  return Object.entries(colors).find(([, states]) => states.includes(state))?.[0] ?? "gray";
}

export function isSuccess(state: string) {
  return colors.teal.includes(state);
}

export function Status({ of }: { of: string }) {
  return <Badge color={colorOf(of)}>{labelOf(of)}</Badge>;
}
