import { percent } from "../../../engine/statistics/estimate.ts";
import type { CanaryStatus } from "../../../platform/db/client.ts";
import { decideGate, type GateFacts, type GatePolicy, whatCouldBeMissed } from "../gate/decide.ts";

export interface CanaryVerdict {
  status: Extract<CanaryStatus, "PASSED" | "REGRESSED" | "INCONCLUSIVE">;
  reason: string;
}

/** The gate's verdict on a candidate's run, in a canary's words. The live version's pass rate is in percent. */
export function canaryVerdict(facts: GateFacts, policy: GatePolicy, livePassRate: number): CanaryVerdict {
  const [before, after] = [livePassRate, (facts.passed * 100) / facts.total].map(percent);
  const { verdict, reason } = decideGate(facts, policy);
  switch (verdict) {
    case "PASSED": {
      const rates = `The pass rate is ${after}, against ${before} for the live version.`;
      const change = policy.failOn === "SIGNIFICANT" && facts.baseline;
      return { status: "PASSED", reason: change && "seen" in change ? `${rates} ${whatCouldBeMissed(change)}` : rates };
    }
    case "REGRESSED": {
      const fell = `The pass rate fell from ${before} to ${after}, by more than the ${policy.maxRegression} points allowed.`;
      return { status: "REGRESSED", reason: fell };
    }
    case "FAILED": {
      const short = `The pass rate of ${after} is below the threshold of ${policy.passThreshold}%.`;
      return { status: "REGRESSED", reason: facts.mustPass.failed > 0 ? "A must-pass case failed." : short };
    }
    default:
      return { status: "INCONCLUSIVE", reason: `${reason} Remove the cause, then propose the version again.` };
  }
}
