import type { Run } from "../../../platform/db/client.ts";

/** Case runs of `mustPass` cases that did not pass. */
export interface MustPassMisses {
  failed: number;
  errored: number;
}

/** Absorbs floating-point error, so that 333 of 1,000 reaches 33.3, and a drop of exactly a limit is within it. */
export const TOLERANCE = 1e-9;

function reachesThreshold(passed: number, total: number, thresholdPercent: number): boolean {
  return (passed * 100) / total >= thresholdPercent - TOLERANCE;
}

/**
 * An errored case run counts as not passed. A run has failed only if it would fall short even had all those passed.
 * One that ran out of money has no verdict either way, as it did not test what it was asked to.
 */
export function runVerdict(
  { total, passed, errored, stoppedBy }: Pick<Run, "total" | "passed" | "errored" | "stoppedBy">,
  mustPass: MustPassMisses,
  thresholdPercent: number,
): "PASSED" | "FAILED" | "ERRORED" {
  if (stoppedBy) return "ERRORED";
  if (mustPass.failed > 0 || !reachesThreshold(passed + errored, total, thresholdPercent)) return "FAILED";
  // Even a threshold of zero is not met by a run in which nothing could be scored.
  if (mustPass.errored > 0 || errored === total) return "ERRORED";
  return reachesThreshold(passed, total, thresholdPercent) ? "PASSED" : "ERRORED";
}
