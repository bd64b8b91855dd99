import { Fault } from "../../platform/core/fault.ts";
import { caseOutcome } from "../judging/outcome.ts";
import { blamed, type Frame } from "./frame.ts";
import { appendTrail, newTrail } from "./trail.ts";
import type { Prompt, Step, StepResult, TestStep, Workflow } from "./types.ts";

/**
 * Feeds each step the text of the one before, and gives the last text. It stops early at a test step that does not
 * pass, and at an error status, which a later step's 200 would otherwise hide.
 */
export async function runWorkflow(workflow: Workflow, first: Prompt, frame: Frame): Promise<string> {
  const { limit } = frame.context;
  let prompt = first;
  for (const [index, step] of workflow.steps.entries()) {
    limit.signal.throwIfAborted();
    const startedAt = limit.elapsedMs;
    // A step may well fetch a page, or an error, for a later one to deal with.
    const feedsAnother = step.type === "http" && workflow.steps.slice(index + 1).some(({ type }) => type !== "test");
    const takesAnyBody = frame.takesAnyBody || feedsAnother;
    const part: Frame = { ...frame, trail: newTrail(), speaker: step.name, place: [index], takesAnyBody };
    let status: StepResult["status"] = "ERRORED";
    let output: string | null = null;
    try {
      if (step.type === "test") {
        status = await test(step, prompt.input, frame);
        output = prompt.input;
      } else {
        output = await (step.type === "http"
          ? frame.call(step.endpoint, prompt, part)
          : frame.ask(step.target, prompt, part));
        status = "PASSED";
      }
    } catch (error) {
      throw blamed(error, `Step "${step.name}"`);
    } finally {
      appendTrail(frame.trail, part.trail);
      const { statusCode } = part.trail;
      const latencyMs = Math.round(limit.elapsedMs - startedAt);
      frame.trail.steps.push({
        name: step.name,
        kind: kindOf(step),
        status,
        input: prompt.input,
        output,
        statusCode,
        latencyMs,
      });
    }
    if (status !== "PASSED" || (part.trail.statusCode ?? 200) >= 300) return output;
    // The history leads up to the case's input, and not to what a step made of it.
    if (step.type !== "test") prompt = { ...prompt, input: output, history: [] };
  }
  return prompt.input;
}

/** The time that the target itself took. Scoring a test step is Proofrun's work. */
export function latencyOf(steps: StepResult[]): number {
  return steps.reduce((sum, { kind, latencyMs }) => (kind === "TEST" ? sum : sum + latencyMs), 0);
}

async function test(step: TestStep, output: string, { context, trail }: Frame): Promise<StepResult["status"]> {
  const scores = await context.scoreStep(step, { ...trail, output, latencyMs: latencyOf(trail.steps) });
  trail.stepScores = [...trail.stepScores, ...scores.map((score) => ({ ...score, step: step.name }))];
  context.limit.signal.throwIfAborted();
  const outcome = caseOutcome(scores);
  if (outcome.status !== "ERRORED" || outcome.error.code !== "NOTHING_SCORED") return outcome.status;
  // No score shows that the workflow stopped here, so without a fault the case could pass on half of it.
  throw new Fault("NOTHING_SCORED", "Every metric was skipped. Give the step a metric that applies to its text.");
}

function kindOf(step: Step): StepResult["kind"] {
  if (step.type === "target") return step.target.type === "team" ? "TEAM" : "AGENT";
  return step.type === "http" ? "HTTP" : "TEST";
}
