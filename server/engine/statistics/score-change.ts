import { type Estimate, meanInterval } from "./estimate.ts";

/** Of each case's score in the candidate minus its score in the baseline. */
export interface Differences {
  mean: number;
  /** Null for a single case. */
  deviation: number | null;
  /** Whatever its sign. */
  largest: number;
  cases: number;
}

/**
 * The paired t interval for a change in scores that lie between 0 and 1. By itself it is too narrow when few cases
 * changed, and has no width when none did. So each end reaches to where it would be had one more case moved that way,
 * by as much as any was seen to, or by the whole scale if none was.
 */
export function scoreChange({ mean, deviation, largest, cases }: Differences): Estimate {
  if (deviation === null) return { value: mean, low: -1, high: 1 };
  const withOneMore = (change: number) => {
    const squares = deviation ** 2 * (cases - 1) + ((change - mean) ** 2 * cases) / (cases + 1);
    return meanInterval((mean * cases + change) / (cases + 1), Math.sqrt(squares / cases), cases + 1);
  };
  const seen = meanInterval(mean, deviation, cases);
  const step = largest || 1;
  return {
    value: mean,
    low: Math.max(Math.min(seen.low, withOneMore(-step).low), -1),
    high: Math.min(Math.max(seen.high, withOneMore(step).high), 1),
  };
}
