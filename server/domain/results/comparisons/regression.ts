import { TOLERANCE } from "../runs/verdict.ts";

/** The change in pass rate, in percentage points, under one supposition about the case runs that have no verdict. */
export interface SupposedChange {
  value: number;
  pValue: number;
  /** Whether these very cases changed, by their trials alone. It is 1 when both runs had single trials. */
  trialsPValue: number;
}

/** What two runs' paired cases show. */
export interface Change {
  /** With every open case run counted as not passed. */
  seen: SupposedChange;
  /** Had the baseline's open case runs all passed, and the candidate's all failed. */
  worst: SupposedChange;
  /** The other way round. */
  best: SupposedChange;
  /** The lower end of the change's 95% interval, which allows for the open case runs. */
  lowest: number;
  /** Had the candidate failed everything. If even that could be chance, no fall can be told from it. */
  collapse: SupposedChange;
  pairedCount: number;
  /** How many cases the comparison has to speak for. */
  caseCount: number;
}

/** Which changes count as a regression. */
export type DropRule = (change: SupposedChange) => boolean;

export type RegressionVerdict = "PASSED" | "REGRESSED" | "INCONCLUSIVE";

const SIGNIFICANCE = 0.05;

export function dropBeyond(points: number): DropRule {
  return ({ value }) => value < -points - TOLERANCE;
}

export function isSignificantDrop({ value, pValue }: SupposedChange): boolean {
  return value < 0 && pValue < SIGNIFICANCE;
}

/**
 * A gate's test. Three cases that go from passing every trial to failing every one say little about cases at large, as
 * `pValue` shows, but they did not break by chance. Each test is two-sided, so together they flag at most 5% of equals.
 */
export function isDropBeyondChance(change: SupposedChange): boolean {
  return isSignificantDrop({ ...change, pValue: Math.min(change.pValue, change.trialsPValue) });
}

export function isSignificantRise({ value, pValue }: SupposedChange): boolean {
  return value > 0 && pValue < SIGNIFICANCE;
}

/** The p-value that holds however the open case runs go, so that an outage is never shown as a certain change. */
export function pValueDespiteOpen({ seen, worst, best }: Change): number {
  const leastChange = seen.value < 0 ? best : worst;
  return leastChange.value * seen.value > 0 ? Math.max(seen.pValue, leastChange.pValue) : 1;
}

/** With fewer than half of the cases paired, a fall among the others would go unseen. */
export function hasTooFewPairs({ pairedCount, caseCount }: Change): boolean {
  return pairedCount * 2 < caseCount;
}

/** The meaning of "regressed", for a gate, a canary and a comparison. A verdict holds however the open case runs go. */
export function regressionVerdict(change: Change, isDrop: DropRule): RegressionVerdict {
  if (isDrop(change.best)) return "REGRESSED";
  return isDrop(change.worst) || hasTooFewPairs(change) ? "INCONCLUSIVE" : "PASSED";
}
