import type { FaultInfo } from "../../platform/core/fault.ts";
import { defaultChoice } from "./choice.ts";
import { caseOutcome } from "./outcome.ts";
import { sampleOf } from "./sample.ts";
import { scoreSample } from "./score.ts";
import type { JudgingContext, MetricRegistry } from "./types.ts";

export interface Probe {
  ok: boolean;
  message: string;
  error: FaultInfo | null;
  latencyMs: number;
}

const PLAINLY_RIGHT = sampleOf({
  input: "What is the capital of France?",
  output: "The capital of France is Paris.",
  expectedOutput: "Paris",
});

/** Finds out whether a model can judge, by having it grade an answer that is plainly right. */
export async function probeJudge(registry: MetricRegistry, context: JudgingContext): Promise<Probe> {
  const started = performance.now();
  const choice = defaultChoice("GEval");
  const scores = await scoreSample(registry, [choice], PLAINLY_RIGHT, { ...context, cache: null });
  const latencyMs = Math.round(performance.now() - started);
  const outcome = caseOutcome(scores);
  if (outcome.status === "ERRORED")
    return { ok: false, message: outcome.error.message, error: outcome.error, latencyMs };
  const message =
    outcome.status === "PASSED"
      ? "The model gave a valid verdict, and passed a correct answer."
      : "The model gave a valid verdict, but failed a correct answer. Calibrate it before you rely on it as a judge.";
  return { ok: true, message, error: null, latencyMs };
}
