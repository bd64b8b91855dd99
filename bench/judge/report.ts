import { table } from "../../server/cli/terminal/print.ts";
import { calibrationOf, type Judged } from "../../server/engine/judging/calibration.ts";
import { type Estimate, Z } from "../../server/engine/statistics/estimate.ts";

/** One tool's scores for the rows of one file. */
export interface Measured {
  name: string;
  metric: string;
  tool: string;
  answers: Judged[];
}

const HEADINGS = ["Set", "Metric", "Tool", "Rows", "Unusable", "AUC (95%)", "Threshold", "Accuracy (95%)"];
const MORE_HEADINGS = ["False passes", "False fails", "Calls", "Tokens in", "Tokens out"];

export function report(measured: Measured[]): string[] {
  return table([[...HEADINGS, ...MORE_HEADINGS], ...measured.map(rowOf)]);
}

function rowOf({ name, metric, tool, answers }: Measured): string[] {
  const { total, scored, errored, auc, threshold, accuracy, falsePasses, falseFails, usage } = calibrationOf(answers);
  const good = answers.filter(({ good, score }) => good && score.status === "SCORED").length;
  return [
    ...[name, metric, tool, total, errored],
    auc === null ? "undefined" : shown(aucInterval(auc, good, scored - good)),
    threshold,
    accuracy === null ? "undefined" : shown(scoreInterval(accuracy, (truth) => (truth * (1 - truth)) / scored)),
    ...[falsePasses, falseFails, usage.calls, usage.inputTokens, usage.outputTokens],
  ].map(String);
}

/**
 * Hanley and McNeil's (1982) variance, made symmetric in the two groups as by Newcombe (2006). It assumes no ties, so
 * it is wider than need be for a judge that gives few distinct scores.
 */
export function aucInterval(auc: number, good: number, bad: number): Estimate {
  const others = (good + bad) / 2 - 1;
  return scoreInterval(
    auc,
    (truth) => (truth * (1 - truth) * (1 + others * ((1 - truth) / (2 - truth) + truth / (1 + truth)))) / (good * bad),
  );
}

/** The true values, in thousandths, that `value` is within 95% of. Unlike value ± error, it has a width at 0 and 1. */
function scoreInterval(value: number, varianceAt: (truth: number) => number): Estimate {
  const candidates = Array.from({ length: 1001 }, (_, step) => step / 1000);
  const plausible = candidates.filter((truth) => (value - truth) ** 2 <= Z ** 2 * varianceAt(truth));
  return { value, low: Math.min(value, ...plausible), high: Math.max(value, ...plausible) };
}

function shown({ value, low, high }: Estimate): string {
  return `${value.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`;
}
