// What the reports of an experiment say, apart from how each one shows it.
import { scoreTitle } from "../../engine/judging/choice.ts";
import { sum } from "../../engine/statistics/estimate.ts";
import { counted, rounded } from "../../platform/core/words.ts";
import type { ExperimentReport } from "./outcome.ts";
import { errorGroups, isolationNote, pValueText, signed } from "./words.ts";

type Variant = ExperimentReport["variants"][number];
/** Makes someone else's text safe to show. */
type Quote = (text: string) => string;

const CAUSES_SHOWN = 10;

/** The header, and a row for each variant. */
export function variantTable({ variants }: ExperimentReport, quote: Quote): string[][] {
  const metrics = [...new Set(variants.flatMap(({ run }) => run.summary?.metrics.map(scoreTitle) ?? []))];
  const first = variants[0]?.standing.variant.letter;
  const header = ["", "Variant", "Pass rate", `Against ${first}`, "Cannot be told from"];
  const rows = variants.map((each) => {
    const { variant, passRate, difference, pValue, alike, isUnbeaten, cost, undecided } = each.standing;
    const usage = variant.run.summary?.targetUsage;
    const tokens = usage ? usage.inputTokens + usage.outputTokens : 0;
    const latency = each.run.summary?.latency;
    const range = `${rounded(passRate.low)} to ${rounded(passRate.high)}${undecided ? `, ${undecided} undecided` : ""}`;
    return [
      variant.letter + (isUnbeaten ? " ★" : ""),
      quote(variant.name),
      undecided === each.run.counts.total ? "no verdict" : `${rounded(passRate.value)}% (${range})`,
      difference
        ? `${signed(difference.value)} (${signed(difference.low)} to ${signed(difference.high)}, ${pValueText(pValue ?? 1)})`
        : "-",
      alike.join(" ") || "-",
      ...metrics.map((title) => meanOf(each, title)),
      cost === null ? "unknown" : amount(cost),
      tokens > 0 ? tokens.toLocaleString("en") : "-",
      latency ? `${Math.round(latency.p95).toLocaleString("en")} ms` : "-",
    ];
  });
  return [[...header, ...metrics.map((title) => quote(title)), "Target cost", "Tokens", "p95"], ...rows];
}

/** Where some cases have no verdict, a mean says how many scores it is of. */
function meanOf({ run, standing }: Variant, title: string): string {
  const metric = run.summary?.metrics.find((each) => scoreTitle(each) === title);
  if (!metric || metric.mean === null) return "-";
  return metric.mean.toFixed(2) + (standing.undecided > 0 ? ` (of ${metric.scored})` : "");
}

function amount(cost: number): string {
  return cost.toLocaleString("en", { maximumSignificantDigits: 3 });
}

/** What the table comes to, and how to read it. */
export function experimentNotes({ experiment, variants }: ExperimentReport, quote: Quote): string[] {
  const pairs = (variants.length * (variants.length - 1)) / 2;
  const judging = variants.flatMap(({ standing }) => standing.variant.run.summary?.judgeUsage ?? []);
  const calls = sum(judging, (usage) => usage.calls);
  const isPriced = judging.every(({ cost }) => cost !== null);
  const spent = counted(calls, "call") + (isPriced ? ` and cost ${amount(sum(judging, ({ cost }) => cost ?? 0))}` : "");
  return [
    ...experiment.findings,
    `Intervals are 95%. Differences are in points, corrected for ${counted(pairs, "comparison")}. ★ marks what nothing beats.`,
    ...judgeNote(experiment, quote),
    ...(calls > 0 ? [`Judging took ${spent}, which the table leaves out.`] : []),
    ...new Set(variants.flatMap(({ run }) => isolationNote(run) ?? [])),
  ];
}

export function judgeNote(
  { judgeName, isJudgeNamed }: Pick<ExperimentReport["experiment"], "judgeName" | "isJudgeNamed">,
  quote: Quote,
): string[] {
  if (judgeName === null) return [];
  return [`${isJudgeNamed ? "The" : "No judge was named, so the"} judge of every variant is ${quote(judgeName)}.`];
}

/** The causes of errors, and then the warnings, each told once with the variants that met it. */
export function troubles({ variants }: ExperimentReport): { letters: string; code: string; message: string }[] {
  const once = (of: (variant: Variant) => { code: string; message: string }[]) => {
    const met = new Map<string, { letters: string; code: string; message: string }>();
    for (const variant of variants) {
      for (const { code, message } of of(variant)) {
        const letters = [met.get(message)?.letters, variant.standing.variant.letter].filter(Boolean).join(" ");
        met.set(message, { letters, code, message });
      }
    }
    return [...met.values()];
  };
  const errors = once(({ run, caseRuns }) => errorGroups(run, caseRuns));
  return [...errors.slice(0, CAUSES_SHOWN), ...once(({ run }) => run.warnings)];
}
