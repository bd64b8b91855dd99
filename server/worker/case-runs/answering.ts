import type { GradedPart } from "../../domain/catalog/content/grading.ts";
import { plannedParts, plannedUserModel } from "../../domain/results/runs/plan.ts";
import { converse } from "../../engine/conversation/converse.ts";
import { happenedIn } from "../../engine/conversation/samples.ts";
import type { SimulatedUser } from "../../engine/conversation/scenario.ts";
import { askSimulatedUser, type UserReply, userFault } from "../../engine/conversation/simulated-user.ts";
import type { Answer, Generated, Prompt, TestStep } from "../../engine/generation/types.ts";
import type { Message } from "../../engine/judging/plugin.ts";
import type { MetricChoice } from "../../engine/judging/types.ts";
import { TimeLimit } from "../../platform/core/time-limit.ts";
import { NO_USAGE } from "../../platform/core/usage.ts";
import { distinctWarnings, type Warning } from "../../platform/core/warning.ts";
import { type Attempt, passingOnWarnings } from "./execution.ts";
import { sampleOf, score } from "./scoring.ts";

/** Gets the target's answer, turn by turn, from wherever an earlier attempt left off. */
export function getAnswer(attempt: Attempt): Promise<Generated> {
  const { claim, save } = attempt;
  return converse(claim.content, claim.answer, {
    askTarget: (prompt) => askTarget(attempt, prompt),
    askUser: (user, said) => askUser(attempt, user, said),
    save: (answer) => save({ status: "RUNNING", answer }),
  });
}

async function askTarget(attempt: Attempt, prompt: Prompt): Promise<Generated> {
  const { plan, claim } = attempt;
  const { content } = claim;
  const limit = answerLimit(attempt, "The target");
  const parts = plannedParts(plan, content);
  const ofTurn = parts.find(({ turn }) => turn === prompt.turn);
  // The status that a case expects is that of its last answer.
  const isLast = (prompt.turn ?? 1) === Math.max(content.turns.length, 1) && !content.user;
  const ofAnswer = [ofTurn ?? [], (isLast && parts.at(-1)) || []].flat();
  const expecting = ofAnswer.find(({ expected }) => expected.expectedStatus);

  function scoreStep(step: TestStep, soFar: Answer) {
    const own = ofTurn?.expected ?? content;
    const expected = { ...own, expectedOutput: step.expectedOutput ?? own.expectedOutput, rubric: step.rubric };
    return score(attempt, step.metrics, sampleOf(attempt, expected, soFar, happenedIn(prompt, soFar, null)), limit);
  }

  const ofModels: Warning[] = [];
  const generating = attempt.generate(plan.target, prompt, {
    caseRunId: claim.id,
    limit,
    chat: passingOnWarnings(attempt.calls.askTarget, (warning) => ofModels.push(warning)),
    agentMeter: attempt.calls.agentMeter,
    credentialsOf: attempt.credentialsOf,
    expectsStatus: expecting !== undefined,
    unscoredStatus: expecting ? unscoredStatusOf(expecting) : null,
    describesReply: expecting !== undefined || ofAnswer.some(({ metrics }) => metrics.some(demandsContent)),
    beforeUnrepeatableCall: () => attempt.save({ status: "RUNNING", callStarted: true }),
    scoreStep,
  });
  const { answer, fault } = await generating.finally(() => limit.end());
  return { answer: { ...answer, warnings: distinctWarnings([...answer.warnings, ...ofModels]) }, fault };
}

function unscoredStatusOf({ metrics, expected }: GradedPart): number | null {
  return metrics.some(({ name }) => name === "StatusCode") ? null : expected.expectedStatus;
}

function demandsContent({ name, options }: MetricChoice): boolean {
  return ["Contains", "ExactMatch", "Regex", "JsonSchema"].includes(name) && !options.negate;
}

async function askUser(attempt: Attempt, user: SimulatedUser, said: Message[]): Promise<UserReply> {
  const { plan, claim, warn } = attempt;
  const model = plannedUserModel(plan, claim.content.user?.model ?? null, claim.judgeModelId);
  if (!model) {
    const fault = userFault("No model is there to play it. Choose one for the user, or a judge for the case.");
    return { move: null, usage: NO_USAGE, fault };
  }
  const limit = answerLimit(attempt, "It");
  return askSimulatedUser(user, said, { model, chat: passingOnWarnings(attempt.calls.askUser, warn), limit }).finally(
    () => limit.end(),
  );
}

function answerLimit({ app, limit }: Attempt, who: string): TimeLimit {
  const seconds = app.settings.generationTimeoutS;
  const message = `${who} gave no answer within ${seconds} s. Check it, or raise PROOFRUN_GENERATION_TIMEOUT_S.`;
  return new TimeLimit({ seconds, message, within: limit });
}
