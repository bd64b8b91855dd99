import { percent } from "../../../engine/statistics/estimate.ts";
import type { CanaryStatus } from "../../../platform/db/client.ts";
import { dropVerdict, type MustPassMisses, runVerdict } from "../../results/runs/verdict.ts";

/** Two runs of the same cases and trials, and the suite's policy. Rates are in percent. */
export interface Comparison {
  total: number;
  /** `unjudged` case runs errored through no fault of the live version's, so they may have been passes. */
  baseline: { passed: number; unjudged: number };
  candidate: { passed: number; errored: number; mustPass: MustPassMisses };
  passThreshold: number;
  maxRegression: number;
}

export interface CanaryVerdict {
  status: Extract<CanaryStatus, "PASSED" | "REGRESSED" | "INCONCLUSIVE">;
  reason: string;
}

/**
 * A candidate has regressed only if it would have with every error in its favour, and has passed only if it would have
 * with every error against it. The live version's own errors are plain misses, so that a broken one can be replaced.
 */
export function canaryVerdict({ total, baseline, candidate, passThreshold, maxRegression }: Comparison): CanaryVerdict {
  const rate = (count: number) => (count * 100) / total;
  const gained = candidate.passed - baseline.passed;
  const change = { worst: rate(gained - baseline.unjudged), best: rate(gained + candidate.errored) };
  const againstLive = dropVerdict(change, maxRegression);
  const onItsOwn = runVerdict({ total, ...candidate }, candidate.mustPass, passThreshold);
  const [before, after] = [baseline.passed, candidate.passed].map((passed) => percent(rate(passed)));

  if (againstLive === "REGRESSED") {
    const reason = `The pass rate fell from ${before} to ${after}, by more than the ${maxRegression} points allowed.`;
    return { status: "REGRESSED", reason };
  }
  if (onItsOwn === "FAILED") {
    const short = `The pass rate of ${after} is below the threshold of ${passThreshold}%.`;
    return { status: "REGRESSED", reason: candidate.mustPass.failed > 0 ? "A must-pass case failed." : short };
  }
  if (onItsOwn === "ERRORED" || againstLive === "INCONCLUSIVE") {
    const errors = `${candidate.errored} of the new version's ${total} case runs errored, and ${baseline.unjudged} of the live version's could not be judged`;
    return { status: "INCONCLUSIVE", reason: `${errors}. Remove the cause, then propose the version again.` };
  }
  return { status: "PASSED", reason: `The pass rate is ${after}, against ${before} for the live version.` };
}
