// Months are written as 2027-01 and days as 2027-01-31, in UTC, as the ledger has them.

const MONTHS_OFFERED = 13;

/** This month first. */
export function recentMonths(): [string, ...string[]] {
  const now = new Date();
  const monthAt = (back: number) =>
    new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - back)).toISOString().slice(0, 7);
  return [monthAt(0), ...Array.from({ length: MONTHS_OFFERED - 1 }, (_, index) => monthAt(index + 1))];
}

export function monthName(month: string): string {
  return new Date(month).toLocaleDateString(undefined, { month: "long", year: "numeric", timeZone: "UTC" });
}

export function dayName(day: string): string {
  return new Date(day).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
}

export function daysOf(month: string): string[] {
  const first = new Date(month);
  const length = new Date(Date.UTC(first.getUTCFullYear(), first.getUTCMonth() + 1, 0)).getUTCDate();
  return Array.from({ length }, (_, index) => `${month}-${String(index + 1).padStart(2, "0")}`);
}
