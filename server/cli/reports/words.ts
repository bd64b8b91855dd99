// What the reports say, apart from how each one shows it.
import { scoreTitle } from "../../engine/judging/choice.ts";
import { uniqueNames } from "../../platform/core/slug.ts";
import { counted, rounded } from "../../platform/core/words.ts";
import type { Comparison } from "../runs/gate.ts";
import type { CaseResult, RunResult } from "../runs/results.ts";

type Score = CaseResult["scores"][number];

/**
 * Someone else's text as one short line that can do nothing but be read: it has no control characters, cannot turn the
 * line around, and holds none of the commands that CI runners look for in a log.
 */
export function oneLine(text: string, length = 300): string {
  const plain = text
    .slice(0, length * 8)
    .replace(/\s+/g, " ")
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, "")
    .replace(/##(?=\w*\[)/g, "# #");
  const characters = [...plain.trim().toWellFormed()];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : characters.join("");
}

export function secondsOf({ createdAt, finishedAt }: RunResult): number {
  return (Date.parse(finishedAt ?? createdAt) - Date.parse(createdAt)) / 1000;
}

export function caseTitle({ trials }: RunResult, { name, trial }: CaseResult): string {
  return trials > 1 ? `${name} (trial ${trial})` : name;
}

/** What was asked and answered: once, or in each turn of a conversation. */
export function exchanges({ input, output, conversation }: CaseResult): [label: string, text: string | null][] {
  if (!conversation)
    return [
      ["Input", input],
      ["Answer", output],
    ];
  return conversation.turns.flatMap(({ turn, input, output }): [string, string | null][] => [
    [`User ${turn}`, input],
    [`Agent ${turn}`, output],
  ]);
}

/** The scores that fell short or could not be had. */
export function shortfalls({ scores }: CaseResult): { metric: string; score: string; reason: string }[] {
  return scores
    .filter(({ passed, status }) => passed === false || status === "ERRORED")
    .map((score) => ({ metric: scoreTitle(score), score: scoreOf(score), reason: score.reason }));
}

function scoreOf({ value, threshold }: Score): string {
  if (value === null) return "error";
  const digits = value.toFixed(2) === threshold.toFixed(2) ? 4 : 2;
  return `${value.toFixed(digits)} < ${threshold.toFixed(digits)}`;
}

/** One cause usually strikes many cases, so it is told once. */
export function errorGroups(
  run: RunResult,
  caseRuns: CaseResult[],
): { code: string; message: string; cases: string[] }[] {
  const groups = new Map<string, { code: string; message: string; cases: string[] }>();
  for (const caseRun of caseRuns) {
    if (caseRun.status !== "ERRORED" || !caseRun.error) continue;
    const group = groups.get(caseRun.error.message) ?? { ...caseRun.error, cases: [] };
    group.cases.push(caseTitle(run, caseRun));
    groups.set(group.message, group);
  }
  return [...groups.values()];
}

/** A report lists a case by its name, and some CI servers drop all but the first test of a name. */
export function uniqueTitles(run: RunResult, caseRuns: CaseResult[], taken: string[]): string[] {
  const keysByName = new Map(taken.map((name) => [name, new Set([""])]));
  for (const { name, key } of caseRuns) keysByName.set(name, (keysByName.get(name) ?? new Set()).add(key));
  const unique = uniqueNames(taken);
  return caseRuns.map((caseRun) => {
    const { name, key } = caseRun;
    const isShared = (keysByName.get(name)?.size ?? 0) > 1;
    return unique(caseTitle(run, { ...caseRun, name: isShared ? `${name} [${key}]` : name }));
  });
}

/** Which cases a warning is about. `quote` makes someone else's text safe to show. */
export function warnedCases(
  { caseCount, caseKeys }: RunResult["warnings"][number],
  quote: (text: string) => string,
): string {
  return some(
    caseKeys.map((key) => quote(key)),
    caseCount,
  );
}

/** What a reader must know of a run's isolation. Null when there is nothing to beware of. */
export function isolationNote({ isolation }: RunResult): string | null {
  return isolation === "COOPERATIVE" ? "COOPERATIVE: Proofrun could not keep the target's tools from running." : null;
}

/** "a, b, c and 12 more", where there are `total` in all. */
export function some(items: string[], total = items.length, shown = 5): string {
  const named = items.slice(0, shown);
  return total > named.length ? `${named.join(", ")} and ${total - named.length} more` : named.join(", ");
}

export function metricRows({ summary }: RunResult): [metric: string, mean: string, passed: string][] {
  return (summary?.metrics ?? []).map((each) => {
    const { mean, passed, scored, skipped, errored } = each;
    const others = Object.entries({ skipped, errored }).flatMap(([word, count]) => (count ? `${count} ${word}` : []));
    return [scoreTitle(each), mean?.toFixed(2) ?? "-", [`${passed} of ${scored}`, ...others].join(", ")];
  });
}

/** The run's figures, each with its label. They hold nobody's text. */
export function figures(run: RunResult): [label: string, value: string][] {
  const { summary, trials, counts } = run;
  if (!summary) return [];
  const { total: _, ...byStatus } = counts;
  const { passRate, latency, targetUsage, judgeUsage, userUsage, passHatK, flakyCount } = summary;
  const tally = Object.entries(byStatus).flatMap(([word, count]) => (count ? `${count} ${word}` : []));
  const rows = {
    [trials > 1 ? "Case runs" : "Cases"]: tally.join(", "),
    "Pass rate":
      run.status !== "CANCELLED" &&
      `${rounded(passRate.value)}% (95% interval ${rounded(passRate.low)} to ${rounded(passRate.high)})`,
    Trials: trials > 1 && `${rounded(passHatK)}% of cases passed all ${trials}, ${flakyCount} flaky`,
    Time: `${rounded(secondsOf(run))} s${latency ? `, answers p50 ${Math.round(latency.p50)} ms, p95 ${Math.round(latency.p95)} ms` : ""}`,
    Isolation: isolationNote(run),
    "Target tokens": targetUsage.calls > 0 && consumed(targetUsage),
    "Judge tokens": judgeUsage.calls > 0 && consumed(judgeUsage),
    "Simulated user tokens": userUsage.calls > 0 && consumed(userUsage),
  };
  return Object.entries(rows).flatMap(([label, value]) => (value ? [[label, value]] : []));
}

function consumed({ inputTokens, outputTokens, cost }: NonNullable<RunResult["summary"]>["usage"]): string {
  const price = cost === null ? "" : `, cost ${Number(cost.toPrecision(3))}`;
  if (inputTokens + outputTokens === 0) return `not reported${cost ? price : ""}`;
  return `${inputTokens.toLocaleString("en")} in, ${outputTokens.toLocaleString("en")} out${price}`;
}

export function signed(points: number): string {
  return `${points > 0 ? "+" : ""}${rounded(points)}`;
}

export function pValueText(pValue: number): string {
  return pValue < 0.001 ? "p < 0.001" : `p = ${Number(pValue.toPrecision(2))}`;
}

/** The comparison's rows. `quote` makes someone else's text safe to show. */
export function comparisonRows(comparison: Comparison, quote: (text: string) => string): [string, string][] {
  const { baseline, passRateChange: change, pValue, pairedCount, leftOutCount, brokenCount, fixedCount } = comparison;
  const names = ({ nodes }: Comparison["brokenCases"], total: number) =>
    some(
      nodes.map(({ name }) => quote(name)),
      total,
    );
  const rows = {
    Baseline: `run ${baseline.id}${baseline.revision ? `, revision ${quote(baseline.revision)}` : ""}`,
    Change:
      change &&
      `${signed(change.value)} points over ${counted(pairedCount, "case")} (95% interval ${signed(change.low)} to ${signed(change.high)}, ${pValueText(pValue)})`,
    Broke: names(comparison.brokenCases, brokenCount),
    Fixed: names(comparison.fixedCases, fixedCount),
    "No verdict":
      comparison.unclearCount > 0 && `${counted(comparison.unclearCount, "case")}: errored or cancelled in either run`,
    "Left out": leftOutCount > 0 && `${counted(leftOutCount, "case")}: new, removed or edited`,
    Warning: comparison.warnings.map(({ message }) => quote(message)).join(" "),
  };
  return Object.entries(rows).flatMap(([label, value]) => (value ? [[label, value]] : []));
}
