import type { SalaryPeriod } from "~/gql/graphql";

// Inputs hold "" where the API has null. These convert between the two.

type Cleared<Values> = {
  [Key in keyof Values]: "" extends Values[Key] ? Exclude<Values[Key], ""> | null : Values[Key];
};

/** In an update, null clears a field. */
export function blanksToNull<Values extends object>(values: Values) {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, value === "" ? null : value]),
  ) as Cleared<Values>;
}

export function numberOrBlank(value: number | null | undefined): number | "" {
  return value ?? "";
}

/** The value of a `datetime-local` input, which is in the browser's time zone. */
export function toLocalInput(time: string | null | undefined) {
  if (!time) return "";
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function fromLocalInput<Value extends string | undefined>(value: Value) {
  return value && new Date(value).toISOString();
}

/** A DateTime that stands for a whole day is kept as its midnight in UTC, so that it is the same day everywhere. */
export function dayOf(time: string | null | undefined) {
  return time?.slice(0, 10) ?? "";
}

export function startOfDay<Day extends string | undefined>(day: Day) {
  return day && `${day}T00:00:00Z`;
}

/** A new row starts with the usual terms. One that exists shows its own, or a form would take the usual ones as saved. */
export function payTermsOf(row?: { currency?: string | null; salaryPeriod?: SalaryPeriod | null } | null) {
  return { currency: row ? (row.currency ?? "") : "EUR", salaryPeriod: row ? (row.salaryPeriod ?? null) : "YEARLY" };
}

/** A list that is typed with one entry on each line. */
export function linesOf(text: string) {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

/** Rows as a select's options. One that is `chosen` and has not loaded yet would show as its id. */
export function namedOptions(rows: { id: string; name: string }[], chosen: string[] = []) {
  const awaited = chosen.filter((id) => !rows.some((row) => row.id === id));
  return [
    ...rows.map(({ id, name }) => ({ value: id, label: name })),
    ...awaited.map((value) => ({ value, label: "…" })),
  ];
}
