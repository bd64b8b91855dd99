import type { FaultInfo } from "../../platform/core/fault.ts";
import type { Score } from "./types.ts";

export type Outcome = { status: "PASSED" | "FAILED" } | { status: "ERRORED"; error: FaultInfo };

/** What an answer's scores add up to. One that fell short settles it, whatever an errored one might have said. */
export function caseOutcome(scores: Score[]): Outcome {
  if (scores.some((score) => score.status === "SCORED" && !score.passed)) return { status: "FAILED" };
  const errored = scores.find((score) => score.status === "ERRORED");
  if (errored) return { status: "ERRORED", error: errored.error };
  if (scores.some((score) => score.status === "SCORED")) return { status: "PASSED" };
  const skipped = scores.map((score) => (score.status === "SKIPPED" ? ` ${score.metric}: ${score.reason}` : ""));
  const message = `No metric scored this case.${skipped.join("")} Choose a metric that applies to it.`;
  return { status: "ERRORED", error: { code: "NOTHING_SCORED", message } };
}

/** Why a score has its value, or has none. */
export function reasonOf(score: Score): string {
  return score.status === "ERRORED" ? score.error.message : score.reason;
}
