import { normalQuantile } from "./distributions.ts";
import { type Estimate, sum } from "./estimate.ts";
import { type PairTally, pairedChange } from "./paired.ts";
import { passRateInterval } from "./pass-rate.ts";
import { pairedPValue } from "./significance.ts";

/** Cases that fared exactly alike. For each variant: how many trials passed, and how many have no verdict. */
export interface Pattern {
  passed: number[];
  undecided: number[];
  cases: number;
}

/** Two variants, by their places. The earlier one is the baseline. */
export interface Contrast {
  baseline: number;
  candidate: number;
  /** Corrected for all the contrasts, and the least favourable of the ways in which the undecided trials could go. */
  pValue: number;
  differs: boolean;
}

const ERROR_RATE = 0.05;

/** Every pair of variants. If all are equally good, the chance that any pair `differs` is at most 5%. */
export function contrasts(patterns: readonly Pattern[], variants: number, trials: number): Contrast[] {
  const pairs = Array.from({ length: variants }, (_, candidate) =>
    Array.from({ length: candidate }, (_, baseline) => ({ baseline, candidate })),
  ).flat();
  const corrected = holm(pairs.map((pair) => cautiousPValue(patterns, pair, trials)));
  return pairs.map((pair, index) => {
    const pValue = corrected[index] ?? 1;
    return { ...pair, pValue, differs: pValue < ERROR_RATE };
  });
}

/** Holm's (1979) step-down correction, which holds however the tests depend on one another. It keeps their order. */
export function holm(pValues: readonly number[]): number[] {
  const corrected: number[] = [];
  let floor = 0;
  for (const [rank, [index, pValue]] of [...pValues.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    floor = Math.max(floor, Math.min(pValue * (pValues.length - rank), 1));
    corrected[index] = floor;
  }
  return corrected;
}

/** From 0 to 1. An undecided trial counts as not passed, but the interval reaches up to where all had passed. */
export function passRateOfVariant(patterns: readonly Pattern[], variant: number, trials: number): Estimate {
  const supposing = (undecidedPass: boolean) =>
    passRateInterval(
      patterns.map((pattern) => ({ passes: passesOf(pattern, variant, undecidedPass), cases: pattern.cases })),
      trials,
    );
  return { ...supposing(false), high: supposing(true).high };
}

/**
 * A variant's pass rate minus the first's, from -1 to 1. The interval covers any outcome of the undecided trials, and is
 * widened by Bonferroni's rule, so that those of all the `comparisons` hold together in 95% of experiments.
 */
export function differenceFromFirst(
  patterns: readonly Pattern[],
  candidate: number,
  trials: number,
  comparisons: number,
): Estimate {
  const z = normalQuantile(1 - ERROR_RATE / 2 / comparisons);
  const supposing = (favoured: number | null) =>
    pairedChange(talliesOf(patterns, { baseline: 0, candidate }, favoured), { baseline: trials, candidate: trials }, z);
  return { value: supposing(null).value, low: supposing(0).low, high: supposing(candidate).high };
}

type Pair = Pick<Contrast, "baseline" | "candidate">;

/** Tests the lead that one side would keep if every undecided trial went against it. */
function cautiousPValue(patterns: readonly Pattern[], pair: Pair, trials: number): number {
  const lead = (tallies: PairTally[]) =>
    sum(tallies, ({ baseline, candidate, cases }) => cases * (candidate - baseline));
  const [worst, best] = [talliesOf(patterns, pair, pair.baseline), talliesOf(patterns, pair, pair.candidate)];
  if (lead(worst) <= 0 && lead(best) >= 0) return 1;
  return pairedPValue(lead(worst) > 0 ? worst : best, { baseline: trials, candidate: trials });
}

/** The undecided trials of the `favoured` variant pass, and all others fail. */
function talliesOf(patterns: readonly Pattern[], pair: Pair, favoured: number | null): PairTally[] {
  return patterns.map((pattern) => ({
    baseline: passesOf(pattern, pair.baseline, pair.baseline === favoured),
    candidate: passesOf(pattern, pair.candidate, pair.candidate === favoured),
    cases: pattern.cases,
  }));
}

function passesOf({ passed, undecided }: Pattern, variant: number, undecidedPass: boolean): number {
  return (passed[variant] ?? 0) + (undecidedPass ? (undecided[variant] ?? 0) : 0);
}
