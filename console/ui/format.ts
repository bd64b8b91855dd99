import { unquoteLongIntegers } from "../api/long-integers.ts";

const NONE = "–";

/** An enum value as words: `NEVER_RUN` is "Never run". */
export function words(constant: string): string {
  return constant.charAt(0).toUpperCase() + constant.slice(1).toLowerCase().replaceAll("_", " ");
}

export function count(amount: number, noun?: string): string {
  const number = amount.toLocaleString("en");
  return noun ? `${number} ${noun}${amount === 1 ? "" : "s"}` : number;
}

/** Never rounds up to 100% or down to 0%, which would hide a case. */
export function percent(value: number | null | undefined): string {
  if (value == null) return NONE;
  const shown = value > 0 && value < 100 ? Math.min(99.9, Math.max(0.1, value)) : value;
  return `${Number(shown.toFixed(1))}%`;
}

export function score(value: number | null | undefined): string {
  return value?.toFixed(2) ?? NONE;
}

/** With as many digits as it takes to show which side of `threshold` it is on: 2 of 3 against 0.67 is 0.667. */
export function scoreAgainst(value: number | null | undefined, threshold: number): string {
  return value == null ? NONE : value.toFixed(digitsToTell(value, threshold, 2));
}

/** Likewise for a pass rate: 79.96 against 80 is not 80%. */
export function percentAgainst(value: number | null | undefined, threshold: number): string {
  const digits = value == null ? 1 : digitsToTell(value, threshold, 1);
  return digits === 1 ? percent(value) : `${value?.toFixed(digits)}%`;
}

function digitsToTell(value: number, threshold: number, least: number): number {
  const tells = (digits: number) => Number(value.toFixed(digits)) < threshold === value < threshold;
  return [least, 2, 3, 4, 5, 6].find((digits) => digits >= least && tells(digits)) ?? least;
}

export function signed(value: number, digits = 1): string {
  const options = { signDisplay: "exceptZero", minimumFractionDigits: digits, maximumFractionDigits: digits } as const;
  return value.toLocaleString("en", options).replace("-", "−");
}

export function interval(
  { low, high }: { low: number; high: number },
  format: (value: number) => string = percent,
): string {
  return `95% CI ${format(low)} to ${format(high)}`;
}

export function duration(ms: number | null | undefined): string {
  if (ms == null) return NONE;
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 3_600_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

/** With no currency sign, since a model's prices can be in any currency. */
export function cost(amount: number | null | undefined): string {
  return amount?.toLocaleString("en", { maximumSignificantDigits: 3 }) ?? NONE;
}

export function dateTime(moment: string): string {
  return new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** A string as it is, and any other value as JSON. */
export function asText(value: unknown, indent = 0): string {
  return typeof value === "string" ? value : unquoteLongIntegers(JSON.stringify(value, null, indent));
}

export function versionName({ number, label }: { number: number; label?: string | null }): string {
  return label ? `v${number} (${label})` : `v${number}`;
}
