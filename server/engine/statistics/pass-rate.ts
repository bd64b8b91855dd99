import { criticalT, type Estimate, sum, Z } from "./estimate.ts";

/** How many cases passed exactly so many of their trials. A list of these describes a run of any size. */
export interface Tally {
  passes: number;
  cases: number;
}

/** A run's pass rate, from 0 to 1, and what its uncertainty follows from. */
export interface PassRate {
  rate: number;
  /** Of the cases' own pass rates. */
  variance: number;
  /** How many independent verdicts the run is worth: at least its cases, and at most its case runs. */
  effectiveSize: number;
}

/** The score interval for a proportion (Wilson, 1927), which holds up in small samples and near 0 and 1. */
export function wilsonInterval(rate: number, size: number, z: number = Z): Estimate {
  const lowerLimit = (p: number) =>
    (2 * size * p * p) / (2 * size * p + z * z + z * Math.sqrt(z * z + 4 * size * p * (1 - p)));
  return { value: rate, low: lowerLimit(rate), high: 1 - lowerLimit(1 - rate) };
}

/**
 * Trials of one case are not independent, so cases are the unit. The effective size is the one that gives the variance
 * seen between cases (Kish, 1965), reduced for having estimated that from few of them (Korn and Graubard, 1998).
 * Trials that only repeat one another add nothing.
 */
export function passRateOf(tallies: readonly Tally[], trials: number): PassRate {
  const cases = sum(tallies, (tally) => tally.cases);
  const rate = sum(tallies, (tally) => tally.cases * tally.passes) / (cases * trials);
  const variance = sum(tallies, (tally) => tally.cases * (tally.passes / trials - rate) ** 2) / cases;
  if (cases <= 1 || rate === 0 || rate === 1) return { rate, variance, effectiveSize: cases };
  const size = ((rate * (1 - rate) * (cases - 1)) / variance) * (Z / criticalT(cases)) ** 2;
  return { rate, variance, effectiveSize: Math.min(Math.max(size, cases), cases * trials) };
}

export function passRateInterval(tallies: readonly Tally[], trials: number): Estimate {
  const { rate, effectiveSize } = passRateOf(tallies, trials);
  const cases = sum(tallies, (tally) => tally.cases);
  return allowingForUnseen(wilsonInterval(rate, effectiveSize), cases, [0, 1]);
}

/**
 * Few cases can miss a rare kind of case altogether, however many trials they get. This widens an interval to where
 * the largest share that could have been missed lies at either end of the scale. Wilson's for single trials already is.
 */
export function allowingForUnseen(
  { value, low, high }: Estimate,
  cases: number,
  [least, most]: [number, number],
  z: number = Z,
): Estimate {
  const unseen = wilsonInterval(0, cases, z).high;
  return {
    value,
    low: Math.min(low, value - unseen * (value - least)),
    high: Math.max(high, value + unseen * (most - value)),
  };
}

/**
 * pass^k: the chance that a case passes k trials out of k, averaged over cases. The unbiased estimate for one case is
 * C(passes, k) / C(trials, k) (Yao et al., 2024, "τ-bench").
 */
export function passHatK(tallies: readonly Tally[], trials: number, k: number): number {
  function chance(passes: number): number {
    let product = 1;
    for (let drawn = 0; drawn < k; drawn++) product *= Math.max(passes - drawn, 0) / (trials - drawn);
    return product;
  }
  return sum(tallies, ({ passes, cases }) => cases * chance(passes)) / sum(tallies, ({ cases }) => cases);
}
