import type { App } from "../../domain/app.ts";
import type { CaseContent } from "../../domain/catalog/content/input.ts";
import { caseWarnings } from "../../domain/catalog/content/warnings.ts";
import { type Plan, plannedJudge, plannedMetrics } from "../../domain/results/runs/plan.ts";
import type { Generate } from "../../engine/generation/generate.ts";
import { knownToolsOf, testStepsOf } from "../../engine/generation/inspect.ts";
import type { Answer, Generated, ResolvedTarget } from "../../engine/generation/types.ts";
import { caseOutcome } from "../../engine/judging/outcome.ts";
import type { Sample } from "../../engine/judging/plugin.ts";
import { needsJudge, scoreSample } from "../../engine/judging/score.ts";
import type { MetricChoice, Score, VerdictCache } from "../../engine/judging/types.ts";
import type { Chat, Credentials } from "../../engine/providers/types.ts";
import type { FaultInfo } from "../../platform/core/fault.ts";
import { TimeLimit } from "../../platform/core/time-limit.ts";
import { distinctWarnings, type Warn, type Warning } from "../../platform/core/warning.ts";
import type { Claim } from "./claim.ts";
import type { Progress } from "./record.ts";

/** What carrying out one case run needs from the worker. */
export interface Execution {
  app: Pick<App, "settings" | "metrics">;
  plan: Plan;
  generate: Generate;
  chat: Chat;
  credentialsOf(id: string): Credentials;
  cache: VerdictCache | null;
  /** Aborts when the result is no longer wanted. Whatever is returned after that is thrown away. */
  signal: AbortSignal;
  /** Resolves once the progress is stored, and rejects if the claim has lapsed. */
  save(progress: Progress & { status: "RUNNING" }): Promise<void>;
}

export type Ending = Exclude<Progress, { status: "RUNNING" | "QUEUED" }>;

const NO_JUDGE: FaultInfo = {
  code: "NO_JUDGE_MODEL",
  message:
    "This case has a metric that needs a judge, and no model to be one. Choose a judge model for the case or its suite.",
};

const CALL_IN_DOUBT: FaultInfo = {
  code: "OUTCOME_UNKNOWN",
  message:
    "The worker stopped during a call to the target's URL, which was not repeated because it may have taken effect. Run the case again, and set safeToRepeat if repeats do no harm.",
};

/** Carries a case run out, and ends it with every warning that was raised on the way. */
export async function executeCaseRun(claim: Claim, execution: Execution): Promise<Ending> {
  const raised: Warning[] = [];
  const ending = await answerAndScore(claim, execution, (warning) => raised.push(warning));
  return raised.length > 0 ? { ...ending, warnings: distinctWarnings(raised) } : ending;
}

/** Gets the answer unless there is one already, stores it, and only then has it judged. */
async function answerAndScore(claim: Claim, execution: Execution, warn: Warn): Promise<Ending> {
  if (claim.callStarted && !claim.answer) return { status: "ERRORED", error: CALL_IN_DOUBT };
  const { app, plan, cache, signal } = execution;
  const { content } = claim;
  const { runTimeoutS, generationTimeoutS, judgingTimeoutS } = app.settings;
  const metrics = plannedMetrics(plan, content);
  const judgeModel = plannedJudge(plan, claim.judgeModelId);
  const stepMetrics = claim.answer ? [] : testStepsOf(plan.target).flatMap((step) => step.metrics);
  if (!judgeModel && needsJudge(app.metrics, [...metrics, ...stepMetrics]))
    return { status: "ERRORED", error: NO_JUDGE };

  function score(choices: MetricChoice[], sample: Sample, within: TimeLimit): Promise<Score[]> {
    const message = `Judging took longer than ${judgingTimeoutS} s. Check the judge model, or raise PROOFRUN_JUDGING_TIMEOUT_S.`;
    const limit = new TimeLimit({ seconds: judgingTimeoutS, message, within });
    const chat = passingOnWarnings(execution.chat, warn);
    return scoreSample(app.metrics, choices, sample, { limit, chat, judgeModel, cache, warn }).finally(() =>
      limit.end(),
    );
  }

  async function ask(within: TimeLimit): Promise<Generated> {
    const message = `The target gave no answer within ${generationTimeoutS} s. Check it, or raise PROOFRUN_GENERATION_TIMEOUT_S.`;
    const limit = new TimeLimit({ seconds: generationTimeoutS, message, within });
    // This is all of a case that a target is shown.
    const { input, history, variables, toolResults } = content;
    const ofModels: Warning[] = [];
    const generating = execution.generate(
      plan.target,
      { input, history, variables, toolResults },
      {
        caseRunId: claim.id,
        limit,
        chat: passingOnWarnings(execution.chat, (warning) => ofModels.push(warning)),
        credentialsOf: execution.credentialsOf,
        expectsStatus: content.expectedStatus !== null,
        unscoredStatus: metrics.some(({ name }) => name === "StatusCode") ? null : content.expectedStatus,
        beforeUnrepeatableCall: () => execution.save({ status: "RUNNING", callStarted: true }),
        scoreStep(step, soFar) {
          const expectedOutput = step.expectedOutput ?? content.expectedOutput;
          return score(
            step.metrics,
            sampleOf({ ...content, expectedOutput, rubric: step.rubric }, soFar, plan.target),
            limit,
          );
        },
      },
    );
    const { answer, fault } = await generating.finally(() => limit.end());
    return { answer: { ...answer, warnings: distinctWarnings([...answer.warnings, ...ofModels]) }, fault };
  }

  const message = `The case run had no result within ${runTimeoutS} s. Check the target and the judge, or raise PROOFRUN_RUN_TIMEOUT_S.`;
  const whole = new TimeLimit({ seconds: runTimeoutS, message, within: signal });
  try {
    const { answer, fault } = claim.answer ? { answer: claim.answer, fault: null } : await ask(whole);
    caseWarnings(content, { grading: plan.grading, metrics, target: plan.target, answer }).forEach(warn);
    answer.warnings.forEach(warn);
    if (fault) return { status: "ERRORED", answer, scores: answer.stepScores, error: fault };
    if (!claim.answer) await execution.save({ status: "RUNNING", answer });

    const stoppedAt = answer.steps.find((step) => step.kind === "TEST" && step.status !== "PASSED");
    if (stoppedAt) {
      const stepOutcome = caseOutcome(answer.stepScores.filter(({ step }) => step === stoppedAt.name));
      return { ...stepOutcome, scores: answer.stepScores };
    }
    const scores = await score(metrics, sampleOf(content, answer, plan.target), whole);
    return { ...caseOutcome(scores), scores: [...answer.stepScores, ...scores] };
  } finally {
    whole.end();
  }
}

function passingOnWarnings(chat: Chat, warn: Warn): Chat {
  return async (model, request, limit) => {
    const reply = await chat(model, request, limit);
    reply.warnings?.forEach(warn);
    return reply;
  };
}

function sampleOf(content: CaseContent, answer: Answer, target: ResolvedTarget): Sample {
  const { input, history, expectedOutput, context, rubric, expectedToolCalls, expectedStatus } = content;
  const { toolCalls, retrievedContext, statusCode, latencyMs, usage } = answer;
  return {
    input,
    history,
    expectedOutput,
    context,
    rubric,
    expectedToolCalls,
    expectedStatus,
    knownTools: knownToolsOf(target, answer) ?? undefined,
    output: answer.output ?? "",
    toolCalls,
    retrievedContext,
    statusCode,
    latencyMs,
    usage,
  };
}
