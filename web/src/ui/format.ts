import type { SalaryPeriod } from "~/gql/graphql";

const spellings: Record<string, string> = {
  ONSITE: "On site",
  NO_SHOW: "No-show",
  YES_NO: "Yes or no",
  FULL_TIME: "Full-time",
  PART_TIME: "Part-time",
};

/** PENDING_APPROVAL becomes "Pending approval". */
export function labelOf(value: string) {
  return spellings[value] ?? value.charAt(0) + value.slice(1).toLowerCase().replaceAll("_", " ");
}

/** An enum's values as the options of a select. */
export function optionsOf<Value extends string>(values: Record<string, Value>) {
  return Object.values(values).map((value) => ({ value, label: labelOf(value) }));
}

export function capitalised(text: string) {
  return text.charAt(0).toUpperCase() + text.slice(1);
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

/** The viewer's time zone on a given day, such as "CEST" or "GMT-8". */
export function zoneOf(time: string | Date) {
  const parts = new Intl.DateTimeFormat(undefined, { timeZoneName: "short" }).formatToParts(new Date(time));
  return parts.find(({ type }) => type === "timeZoneName")?.value ?? "";
}

/** A moment always carries its zone, since the people who agree on it may be in different ones. */
export function formatDateTime(time: string) {
  return `${formatDate(time)}, ${formatTime(time)} ${zoneOf(time)}`;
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

/** An amount or a range, such as "€60,000 – €75,000 a year". A range with one end reads "From" or "Up to". */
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
  const openEnd = given.length === amounts.length ? "" : amounts[0] == null ? "Up to " : "From ";
  const figures = new Set(given.map((amount) => money.format(Number(amount))));
  return `${openEnd}${[...figures].join(" – ")} ${periods[terms.salaryPeriod]}`;
}
