import type { SalaryPeriod } from "~/gql/graphql";

const spellings: Record<string, string> = { ONSITE: "On site", FULL_TIME: "Full-time", PART_TIME: "Part-time" };

/** PENDING_APPROVAL becomes "Pending approval". */
export function labelOf(value: string) {
  return spellings[value] ?? value.charAt(0) + value.slice(1).toLowerCase().replaceAll("_", " ");
}

/** An enum's values as the options of a select. */
export function optionsOf<Value extends string>(values: Record<string, Value>) {
  return Object.values(values).map((value) => ({ value, label: labelOf(value) }));
}

export function joined(...parts: (string | false | null | undefined)[]) {
  return parts.filter(Boolean).join(" · ");
}

export function counted(count: number, noun: string) {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** A Date has no time zone, so it is read as local midnight and stays the same day everywhere. */
export function formatDate(time: string) {
  return new Date(time.includes("T") ? time : `${time}T00:00`).toLocaleDateString(undefined, { dateStyle: "medium" });
}

export function formatTime(time: string) {
  return new Date(time).toLocaleTimeString(undefined, { timeStyle: "short" });
}

export function formatDateTime(time: string) {
  return `${formatDate(time)}, ${formatTime(time)}`;
}

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export function ago(time: string) {
  const minutes = Math.round((new Date(time).getTime() - Date.now()) / 60_000);
  if (minutes > -1) return "just now";
  if (minutes > -60) return relative.format(minutes, "minute");
  if (minutes > -24 * 60) return relative.format(Math.round(minutes / 60), "hour");
  return relative.format(Math.round(minutes / (24 * 60)), "day");
}

const periods: Record<SalaryPeriod, string> = { HOURLY: "an hour", MONTHLY: "a month", YEARLY: "a year" };

/** An amount or a range, such as "€60,000 – €75,000 a year". */
export function formatPay(
  terms: { currency?: string | null; salaryPeriod?: SalaryPeriod | null },
  ...amounts: (string | null | undefined)[]
) {
  const given = amounts.filter((amount) => amount != null);
  if (given.length === 0 || !terms.currency || !terms.salaryPeriod) return null;
  const money = new Intl.NumberFormat(undefined, {
    style: "currency",
    currency: terms.currency,
    trailingZeroDisplay: "stripIfInteger",
  });
  return `${given.map((amount) => money.format(Number(amount))).join(" – ")} ${periods[terms.salaryPeriod]}`;
}
