import { tQuantile } from "./distributions.ts";

/** A measured value and its 95% confidence interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** The normal distribution's 97.5th percentile. */
export const Z = 1.959963984540054;

/** What takes the place of `Z` when the spread is itself estimated, from this many observations. */
export function criticalT(observations: number): number {
  return tQuantile(0.975, observations - 1);
}

/** Student's (1908) interval for a mean, from the sample's standard deviation. It takes two observations. */
export function meanInterval(mean: number, deviation: number, observations: number): Estimate {
  const margin = (criticalT(observations) * deviation) / Math.sqrt(observations);
  return { value: mean, low: mean - margin, high: mean + margin };
}

/** Rounds floating-point error off the value, so that 57 of 100 is 57 and not just under it. */
export function inPercent({ value, low, high }: Estimate): Estimate {
  return { value: Number((value * 100).toFixed(12)), low: low * 100, high: high * 100 };
}

export function sum<Item>(items: readonly Item[], of: (item: Item) => number): number {
  return items.reduce((total, item) => total + of(item), 0);
}

export function percent(rate: number): string {
  return `${Number(rate.toFixed(1))}%`;
}
