import type { Scored, Verdict } from "./plugin.ts";

const QUOTED_LENGTH = 160;
const FAULTS_IN_REASON = 3;

/** Text in quotation marks, on one line and cut to a length that suits a reason. */
export function quote(text: string): string {
  const line = text.trim().replace(/\s+/g, " ");
  return `"${line.length > QUOTED_LENGTH ? `${line.slice(0, QUOTED_LENGTH).toWellFormed()}…` : line}"`;
}

/** `summary`, then the first few items at fault with what the judge said about each. */
export function explain(summary: string, verdicts: Verdict[]): string {
  const faulted = verdicts.filter((verdict) => verdict.faulted);
  const shown = faulted
    .slice(0, FAULTS_IN_REASON)
    .map(({ text, verdict, reason }) => `${quote(text)} (${verdict.replaceAll("_", " ")}): ${reason}`.trim());
  if (faulted.length > shown.length) shown.push(`And ${faulted.length - shown.length} more.`);
  return [summary, ...shown].join("\n");
}

/**
 * Scores the share of items that are not at fault, which is 0 when there are none. `counted` completes the reason,
 * as in "2 of 3 sentences cite a source". Verdicts named in `ignore` are kept, and count neither way.
 */
export function share<Label extends string>(
  verdicts: Verdict<Label>[],
  counted: string,
  ignore: NoInfer<Label>[] = [],
): Scored {
  const total = verdicts.filter(({ verdict }) => !ignore.includes(verdict));
  const good = total.filter(({ faulted }) => !faulted).length;
  return {
    score: good / Math.max(total.length, 1),
    reason: explain(`${good} of ${total.length} ${counted}.`, verdicts),
    verdicts,
  };
}
