import { type Estimate, inPercent, sum } from "../../../engine/statistics/estimate.ts";
import { type PairTally, pairedChange, type Sides } from "../../../engine/statistics/paired.ts";
import { mantelHaenszel, pairedPValue } from "../../../engine/statistics/significance.ts";
import { Refusal } from "../../../platform/core/errors.ts";
import type { Db } from "../../../platform/db/client.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { isNarrowed, planOf } from "../runs/plan.ts";
import { findRun } from "../runs/runs.ts";
import { type CaseChange, groupPairs, LEFT_OUT, type PairGroup, type RunPair } from "./pairs.ts";
import {
  type Change,
  isSignificantDrop,
  isSignificantRise,
  pValueDespiteOpen,
  regressionVerdict,
} from "./regression.ts";
import { findRenames } from "./renames.ts";
import { type Baseline, outlineOf } from "./snapshot.ts";

export type ComparisonVerdict = "REGRESSED" | "IMPROVED" | "NO_CLEAR_CHANGE" | "INCONCLUSIVE";

/** Rates are in percent and changes in percentage points, over the paired cases. They are null when there are none. */
export interface Comparison extends RunPair {
  verdict: ComparisonVerdict;
  baselinePassRate: number | null;
  candidatePassRate: number | null;
  /** An errored case run counts as not passed, but the interval allows for either side's having passed. */
  passRateChange: Estimate | null;
  /** Had the baseline's errored case runs passed, and the candidate's failed. */
  worstCaseChange: number | null;
  /** Had the baseline's errored case runs failed, and the candidate's passed. */
  bestCaseChange: number | null;
  pValue: number;
  pairedCount: number;
  /** The candidate's new and edited cases that did not pass every trial. */
  unpairedMisses: number;
  /** What a gate is decided by. */
  change: Change | null;
  counts: Partial<Record<CaseChange, number>>;
}

export async function compareRuns(caller: Caller, baselineId: string, candidateId: string): Promise<Comparison> {
  requireScope(caller, "run:read");
  const [baseline, candidate] = await Promise.all([findRun(caller, baselineId), findRun(caller, candidateId)]);
  for (const [side, { status }] of Object.entries({ baseline, candidate })) {
    if (status === "RUNNING") throw new Refusal("CONFLICT", `The ${side} has not finished. Wait for it, or cancel it.`);
  }
  return compareFinished(caller.db, { baseline, candidate });
}

/** Pairs two finished runs by case key, and cases that were only renamed by their content. */
export async function compareFinished(db: Db, runs: RunPair): Promise<Comparison> {
  const groups = await groupPairs(db, runs);
  const has = (wanted: CaseChange) => groups.some(({ change }) => change === wanted);
  if (!has("ONLY_IN_BASELINE") || !has("ONLY_IN_CANDIDATE")) return comparisonOf(runs, groups);
  const renamed = { ...runs, renames: await findRenames(db, runs) };
  return comparisonOf(renamed, await groupPairs(db, renamed));
}

function comparisonOf(runs: RunPair, groups: PairGroup[]): Comparison {
  const { baseline, candidate } = runs;
  const counts: Comparison["counts"] = {};
  for (const { change, cases } of groups) counts[change] = (counts[change] ?? 0) + cases;
  const paired = groups.filter(({ change }) => !LEFT_OUT.some((reason) => reason === change));
  const pairedCount = sum(paired, ({ cases }) => cases);
  const unpaired = groups.filter(({ change }) => change === "EDITED" || change === "ONLY_IN_CANDIDATE");
  const unpairedMisses = sum(unpaired, (group) => (group.candidate.passed < candidate.trials ? group.cases : 0));
  const known = { ...runs, counts, pairedCount, unpairedMisses };
  if (pairedCount === 0) return { ...known, ...NOTHING_PAIRED };

  const trials = { baseline: baseline.trials, candidate: candidate.trials };
  const rateOf = (side: keyof Sides) =>
    (100 * sum(paired, (group) => group.cases * group[side].passed)) / (pairedCount * trials[side]);
  const changeOf = (tallies: PairTally[]) => ({
    ...inPercent(pairedChange(tallies, trials)),
    pValue: pairedPValue(tallies, trials),
    trialsPValue: trials.baseline + trials.candidate > 2 ? mantelHaenszel(tallies, trials) : 1,
  });
  const supposing = (errorsPassIn: keyof Sides | null) => changeOf(talliesOf(paired, errorsPassIn));
  const [seen, worst, best] = [supposing(null), supposing("baseline"), supposing("candidate")];
  const lowest = Math.min(seen.low, worst.low);
  const allFailed = talliesOf(paired, "baseline").map((tally) => ({ ...tally, candidate: 0 }));
  const change = {
    seen,
    worst,
    best,
    lowest,
    collapse: changeOf(allFailed),
    pairedCount,
    caseCount: casesToSpeakFor(runs),
  };
  const anyDecided = paired.some(
    (pair) => pair.baseline.undecided < trials.baseline && pair.candidate.undecided < trials.candidate,
  );
  return {
    ...known,
    verdict: anyDecided ? comparisonVerdict(change) : "INCONCLUSIVE",
    baselinePassRate: rateOf("baseline"),
    candidatePassRate: rateOf("candidate"),
    passRateChange: { value: seen.value, low: lowest, high: Math.max(seen.high, best.high) },
    worstCaseChange: worst.value,
    bestCaseChange: best.value,
    pValue: pValueDespiteOpen(change),
    change,
  };
}

const NOTHING_PAIRED = {
  verdict: "INCONCLUSIVE",
  baselinePassRate: null,
  candidatePassRate: null,
  passRateChange: null,
  worstCaseChange: null,
  bestCaseChange: null,
  pValue: 1,
  change: null,
} as const;

/**
 * The baseline's count too, unless the candidate was asked for only some: deleting the hard cases is no pass. A sample
 * has to speak for all that it was drawn from, unless the baseline is the same sample.
 */
function casesToSpeakFor({ baseline, candidate }: RunPair): number {
  const sample = planOf(candidate).selection?.sample;
  if (sample && outlineOf(baseline).narrowing !== outlineOf(candidate).narrowing) return sample.outOf;
  const casesOf = ({ total, trials }: Baseline) => total / trials;
  return Math.max(casesOf(candidate), isNarrowed(candidate) ? 0 : casesOf(baseline));
}

function comparisonVerdict(change: Change): ComparisonVerdict {
  const verdict = regressionVerdict(change, isSignificantDrop);
  if (verdict !== "PASSED") return verdict;
  if (isSignificantDrop(change.seen)) return "INCONCLUSIVE";
  return [change.worst, change.seen].every(isSignificantRise) ? "IMPROVED" : "NO_CLEAR_CHANGE";
}

function talliesOf(groups: PairGroup[], errorsPassIn: keyof Sides | null): PairTally[] {
  return groups.map((group) => {
    const passes = (side: keyof Sides) => group[side].passed + (side === errorsPassIn ? group[side].undecided : 0);
    return { baseline: passes("baseline"), candidate: passes("candidate"), cases: group.cases };
  });
}

export function countOf({ counts }: Pick<Comparison, "counts">, changes: readonly CaseChange[]): number {
  return sum([...new Set(changes)], (change) => counts[change] ?? 0);
}
