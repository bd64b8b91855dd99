import { counted, rounded } from "../../../platform/core/words.ts";
import type { FailOn, Run } from "../../../platform/db/client.ts";
import {
  type Change,
  dropBeyond,
  hasTooFewPairs,
  isDropBeyondChance,
  isSignificantDrop,
  type RegressionVerdict,
  regressionVerdict,
} from "../../results/comparisons/regression.ts";
import { stopReason } from "../../results/runs/max-cost.ts";
import { type MustPassMisses, runVerdict } from "../../results/runs/verdict.ts";

export type GateVerdict = "PASSED" | "FAILED" | "REGRESSED" | "INCONCLUSIVE" | "CANCELLED";

export interface GatePolicy {
  /** In percent. */
  passThreshold: number;
  /** In percentage points. */
  maxRegression: number;
  failOn: FailOn;
  /** Whether a warning keeps a run from passing. */
  strict: boolean;
}

export interface GateFacts extends Pick<Run, "total" | "passed" | "errored" | "cancelled" | "stoppedBy"> {
  mustPass: MustPassMisses;
  warningCount: number;
  /** The new and edited cases that did not pass, when the verdict is left to the baseline alone. */
  unpairedMisses?: number;
  /** Null when none was asked for. `unusable` says why there is nothing to compare with. */
  baseline: Change | { unusable: string } | null;
}

export interface Decision<Verdict = GateVerdict> {
  verdict: Verdict;
  /** In whole sentences, which hold nobody's text. */
  reason: string;
}

const WORST_FIRST = ["REGRESSED", "FAILED", "INCONCLUSIVE"] as const;

/** Whether a finished run lets a change through. `proofrun eval`, canaries and `Run.gate` are all decided here. */
export function decideGate(facts: GateFacts, policy: GatePolicy): Decision {
  const { total, cancelled, baseline, warningCount, unpairedMisses = 0 } = facts;
  if (cancelled > 0) {
    return { verdict: "CANCELLED", reason: `The run was stopped with ${total - cancelled} of ${total} done.` };
  }
  if (facts.stoppedBy) {
    const reason = `${stopReason(facts.stoppedBy)} ${facts.errored} of ${total} have no verdict, and ${facts.passed} passed.`;
    return { verdict: "INCONCLUSIVE", reason };
  }
  const own = onItsOwn(facts, policy);
  if (baseline && "unusable" in baseline) {
    return { verdict: "INCONCLUSIVE", reason: `${own.reason} ${baseline.unusable}` };
  }
  const parts = baseline ? [own, againstBaseline(baseline, policy)] : [own];
  if (unpairedMisses > 0) {
    const reason = `${counted(unpairedMisses, "new or edited case")} did not pass, and the baseline cannot excuse that.`;
    parts.push({ verdict: "FAILED", reason });
  }
  if (policy.strict && warningCount > 0) {
    const reason = `It has ${counted(warningCount, "warning")}, and a strict gate allows none.`;
    parts.push({ verdict: "INCONCLUSIVE", reason });
  }
  return {
    verdict: WORST_FIRST.find((worst) => parts.some(({ verdict }) => verdict === worst)) ?? "PASSED",
    reason: parts.map(({ reason }) => reason).join(" "),
  };
}

function onItsOwn(facts: GateFacts, { passThreshold }: GatePolicy): Decision {
  const { total, passed, errored, mustPass } = facts;
  const tally = `${passed} of ${total} passed`;
  const needed = `${tally}, and ${passThreshold === 100 ? "all" : `${passThreshold}%`} must.`;
  switch (runVerdict(facts, mustPass, passThreshold)) {
    case "PASSED":
      return { verdict: "PASSED", reason: passed === total || passThreshold === 0 ? `${tally}.` : needed };
    case "FAILED": {
      const isRateEnough = runVerdict(facts, { failed: 0, errored: 0 }, passThreshold) !== "FAILED";
      return { verdict: "FAILED", reason: isRateEnough ? `${tally}, but a mustPass case failed.` : needed };
    }
    case "ERRORED":
      return { verdict: "INCONCLUSIVE", reason: `${tally}, and ${counted(errored, "error")} left the verdict open.` };
  }
}

function againstBaseline(change: Change, { maxRegression, failOn }: GatePolicy): Decision<RegressionVerdict> {
  const { seen, worst, collapse, pairedCount, caseCount } = change;
  const isBeyondLimit = dropBeyond(maxRegression);
  const excusesChance = failOn === "SIGNIFICANT";
  const verdict = regressionVerdict(
    change,
    (each) => isBeyondLimit(each) && (!excusesChance || isDropBeyondChance(each)),
  );
  if (excusesChance && verdict === "PASSED" && isBeyondLimit(worst) && !isDropBeyondChance(collapse)) {
    const reason = `The pass rate may have fallen ${rounded(-worst.value)} points, and these cases are too few for any fall to be significant. Add cases or trials.`;
    return { verdict: "INCONCLUSIVE", reason };
  }
  const limit = `the limit is ${maxRegression}`;
  const fell = `The pass rate fell ${rounded(-seen.value)} points from the baseline, and ${limit}.`;
  const byTrials = isSignificantDrop(change.best) ? "" : ", going by the trials of the cases that changed";
  const reasons = {
    REGRESSED: excusesChance ? `${fell} That is unlikely to be chance${byTrials}.` : fell,
    INCONCLUSIVE: hasTooFewPairs(change)
      ? `Only ${pairedCount} of ${counted(caseCount, "case")} could be compared with the baseline, and half must be.`
      : `Errors could be hiding a fall of ${rounded(-worst.value)} points, and ${limit}.`,
    PASSED: seen.value < 0 ? fell : "The pass rate did not fall from the baseline.",
  };
  const caveat = excusesChance && verdict === "PASSED" ? ` ${whatCouldBeMissed(change)}` : "";
  return { verdict, reason: reasons[verdict] + caveat };
}

/** What a pass leaves open when only a significant fall would have failed. */
export function whatCouldBeMissed({ seen, best, lowest, pairedCount }: Change): string {
  const isChance = seen.value < 0 && !isDropBeyondChance(best);
  const missed =
    lowest < 0
      ? `With ${counted(pairedCount, "case")}, a true fall of up to ${rounded(-lowest)} points could have been missed.`
      : "The 95% interval rules out a true fall.";
  return isChance ? `The fall could be chance. ${missed}` : missed;
}
