import { dropVerdict, reachesThreshold } from "../../domain/results/runs/verdict.ts";
import type { Comparison } from "../runs/comparison.ts";
import type { Results, RunResult } from "../runs/results.ts";
import { counted, rounded } from "./words.ts";

export const EXIT_CODES = { PASSED: 0, FAILED: 1, REGRESSED: 1, INCONCLUSIVE: 2, CANCELLED: 2 } as const;

export interface Outcome {
  verdict: keyof typeof EXIT_CODES;
  /** In whole sentences, which hold nobody's text. */
  reason: string;
}

/** All that a report is made from. */
export interface Report extends Results {
  outcome: Outcome;
  comparison: Comparison | null;
}

/** A baseline that was asked for. The comparison is null if none was found. */
export interface Gate {
  comparison: Comparison | null;
  /** In percentage points. */
  maxRegression: number;
}

/** A pass needs the run to pass, and the baseline, if one was asked for, to show that it is not too much worse. */
export function commandOutcome(run: RunResult, gate?: Gate): Outcome {
  const own = ofRun(run);
  if (!gate || own.verdict === "CANCELLED") return own;
  const against = ofGate(gate);
  const reason = `${own.reason} ${against.reason}`;
  if (!gate.comparison) return { verdict: "INCONCLUSIVE", reason };
  const order = ["REGRESSED", "FAILED", "INCONCLUSIVE"] as const;
  return { verdict: order.find((each) => each === own.verdict || each === against.verdict) ?? "PASSED", reason };
}

function ofRun({ status, counts, passThreshold }: RunResult): Outcome {
  const { total, passed, errored } = counts;
  const tally = `${passed} of ${total} passed`;
  const needed = passThreshold === 100 ? "all must" : `${passThreshold}% must`;
  switch (status) {
    case "PASSED":
      return { verdict: "PASSED", reason: passed === total ? `${tally}.` : `${tally}, and ${needed}.` };
    case "FAILED": {
      const isRateEnough = reachesThreshold(passed + errored, total, passThreshold);
      return {
        verdict: "FAILED",
        reason: `${tally}, ${isRateEnough ? "but a mustPass case failed" : `and ${needed}`}.`,
      };
    }
    case "CANCELLED":
      return { verdict: "CANCELLED", reason: `The run was stopped with ${total - counts.cancelled} of ${total} done.` };
    default:
      return { verdict: "INCONCLUSIVE", reason: `${tally}, and ${counted(errored, "error")} left the verdict open.` };
  }
}

function ofGate({ comparison, maxRegression }: Gate): Outcome {
  if (!comparison) return { verdict: "INCONCLUSIVE", reason: "No baseline was found to compare with." };
  const { worstCaseChange: worst, bestCaseChange: best, passRateChange: change } = comparison;
  if (worst === null || best === null || change === null) {
    return { verdict: "INCONCLUSIVE", reason: "The baseline has no case in common with this run." };
  }
  const limit = `the limit is ${maxRegression}`;
  const fell = `The pass rate fell ${rounded(-change.value)} points from the baseline, and ${limit}.`;
  const reasons = {
    REGRESSED: fell,
    INCONCLUSIVE: `Errors could be hiding a fall of ${rounded(-worst)} points, and ${limit}.`,
    PASSED: change.value < 0 ? fell : "The pass rate did not fall from the baseline.",
  };
  const verdict = dropVerdict({ worst, best }, maxRegression);
  return { verdict, reason: reasons[verdict] };
}
