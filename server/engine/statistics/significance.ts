import { binomialCdf, normalCdf } from "./distributions.ts";
import { sum } from "./estimate.ts";
import type { PairTally, Sides } from "./paired.ts";

/**
 * The two-sided p-value of a change in pass rate. Swapping sides is exact only when both had as many trials: otherwise
 * the side with more of them shows rare failures that the other misses. A change must then pass a second test as well.
 */
export function pairedPValue(pairs: readonly PairTally[], trials: Sides): number {
  if (trials.baseline === trials.candidate) return permutationTest(pairs);
  const inCommonUnits = pairs.map(({ baseline, candidate, cases }) => ({
    baseline: baseline * trials.candidate,
    candidate: candidate * trials.baseline,
    cases,
  }));
  return Math.max(permutationTest(inCommonUnits), mantelHaenszel(pairs, trials));
}

/** Mantel and Haenszel's (1959) test with its continuity correction. Each case is a stratum. */
export function mantelHaenszel(pairs: readonly PairTally[], trials: Sides): number {
  const all = trials.baseline + trials.candidate;
  let excess = 0;
  let variance = 0;
  for (const { baseline, candidate, cases } of pairs) {
    const passes = baseline + candidate;
    excess += cases * (candidate - (passes * trials.candidate) / all);
    variance += (cases * trials.baseline * trials.candidate * passes * (all - passes)) / (all * all * (all - 1));
  }
  return Math.abs(excess) <= 0.5 ? 1 : 2 * normalCdf(0.5 - Math.abs(excess), 0, Math.sqrt(variance));
}

/** The exact two-sided form of McNemar's (1947) test: were the sides alike, a changed case would go either way. */
export function mcNemarExact(broken: number, fixed: number): number {
  return Math.abs(broken - fixed) <= 1 ? 1 : 2 * binomialCdf(Math.min(broken, fixed), broken + fixed, 0.5);
}

/** Beyond this many additions, the exact distribution takes too long and the normal one is as good. */
const EXACT_WORK = 5_000_000;

/**
 * The two-sided p-value of the paired permutation test (Fisher, 1935, "The Design of Experiments", section 21): how
 * often swapping the sides of cases at random gives as large a change. When every change is of one size, as with
 * single trials, this is McNemar's test.
 */
function permutationTest(pairs: readonly PairTally[]): number {
  const changes = pairs
    .map(({ baseline, candidate, cases }) => ({
      size: Math.abs(candidate - baseline),
      up: candidate > baseline,
      cases,
    }))
    .filter(({ size, cases }) => size > 0 && cases > 0);
  const changed = sum(changes, ({ cases }) => cases);
  if (changes.every(({ size }) => size === changes[0]?.size)) {
    const fixed = sum(changes, ({ up, cases }) => (up ? cases : 0));
    return mcNemarExact(changed - fixed, fixed);
  }

  const total = sum(changes, ({ size, cases }) => size * cases);
  const gained = sum(changes, ({ size, up, cases }) => (up ? size * cases : 0));
  const lesser = Math.min(gained, total - gained);
  if (changed * lesser > EXACT_WORK) {
    const deviation = Math.sqrt(sum(changes, ({ size, cases }) => size * size * cases)) / 2;
    return Math.min(2 * normalCdf(lesser + 0.5, total / 2, deviation), 1);
  }
  // The chance of each sum up to `lesser`, as one case after another is counted in it or not.
  const chances = new Float64Array(lesser + 1).fill(1, 0, 1);
  for (const { size, cases } of changes) {
    for (let counted = 0; counted < cases; counted++) {
      for (let at = lesser; at >= 0; at--) {
        chances[at] = ((chances[at] as number) + (at < size ? 0 : (chances[at - size] as number))) / 2;
      }
    }
  }
  return Math.min(2 * chances.reduce((tail, chance) => tail + chance), 1);
}
