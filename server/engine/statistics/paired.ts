import { type Estimate, sum, Z } from "./estimate.ts";
import { allowingForUnseen, type PassRate, passRateOf, wilsonInterval } from "./pass-rate.ts";

/** A count for each side of a comparison. */
export interface Sides {
  baseline: number;
  candidate: number;
}

/** How many cases passed exactly so many trials on each side. */
export interface PairTally extends Sides {
  cases: number;
}

/**
 * The candidate's pass rate minus the baseline's, from -1 to 1. The interval joins the two Wilson intervals by the
 * correlation between the sides (Newcombe, 1998, "Improved confidence intervals for the difference between binomial
 * proportions based on paired data", method 10). With trials it uses the cases' rates and the effective sizes.
 */
export function pairedChange(pairs: readonly PairTally[], trials: Sides, z: number = Z): Estimate {
  const side = (name: keyof Sides) =>
    passRateOf(
      pairs.map((pair) => ({ passes: pair[name], cases: pair.cases })),
      trials[name],
    );
  const [baseline, candidate] = [side("baseline"), side("candidate")];
  const cases = sum(pairs, (pair) => pair.cases);
  const meanProduct =
    sum(pairs, (pair) => pair.cases * pair.baseline * pair.candidate) / (cases * trials.baseline * trials.candidate);
  const correlation = correlationOf(baseline, candidate, meanProduct - baseline.rate * candidate.rate);
  const joined = (a: number, b: number) => Math.sqrt(Math.max(a * a - 2 * correlation * a * b + b * b, 0));

  const before = wilsonInterval(baseline.rate, baseline.effectiveSize, z);
  const after = wilsonInterval(candidate.rate, candidate.effectiveSize, z);
  const value = after.value - before.value;
  const low = value - joined(after.value - after.low, before.high - before.value);
  const high = value + joined(after.high - after.value, before.value - before.low);
  return allowingForUnseen({ value, low, high }, cases, [-1, 1], z);
}

/** With Newcombe's continuity correction, which keeps two identical runs from proving that nothing could differ. */
function correlationOf(a: PassRate, b: PassRate, covariance: number): number {
  if (a.variance === 0 || b.variance === 0) return 0;
  const correlation = covariance / Math.sqrt(a.variance * b.variance);
  const spread = ({ rate, effectiveSize }: PassRate) => Math.sqrt(effectiveSize * rate * (1 - rate));
  return correlation > 0 ? Math.max(correlation - 1 / (2 * spread(a) * spread(b)), 0) : correlation;
}
