import { notImportedWarnings } from "../../domain/catalog/content/not-imported.ts";
import { caseWarnings } from "../../domain/catalog/content/warnings.ts";
import { plannedJudge, plannedMetrics, plannedParts } from "../../domain/results/runs/plan.ts";
import { secondsFor } from "../../domain/results/runs/time-allowed.ts";
import { failedStepOf } from "../../engine/conversation/progress.ts";
import { unusedMockFault } from "../../engine/conversation/required-mocks.ts";
import { testStepsOf } from "../../engine/generation/inspect.ts";
import { caseOutcome } from "../../engine/judging/outcome.ts";
import { needsJudge } from "../../engine/judging/score.ts";
import type { FaultInfo } from "../../platform/core/fault.ts";
import { TimeLimit } from "../../platform/core/time-limit.ts";
import { distinctWarnings, type Warning } from "../../platform/core/warning.ts";
import { getAnswer } from "./answering.ts";
import type { OpenClaim } from "./claim.ts";
import type { Attempt, Execution } from "./execution.ts";
import { judgePair } from "./pairing.ts";
import type { Progress } from "./record.ts";
import { scoreParts } from "./scoring.ts";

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
export async function executeCaseRun(claim: OpenClaim, execution: Execution): Promise<Ending> {
  const seconds = secondsFor(claim.content, execution.app.settings);
  const message = `The case run had no result within ${seconds} s. Check the target and the judge, or raise PROOFRUN_RUN_TIMEOUT_S.`;
  const limit = new TimeLimit({ seconds, message, within: execution.signal });
  const raised: Warning[] = [];
  const attempt: Attempt = { ...execution, claim, limit, warn: (warning) => raised.push(warning) };
  const { pairwise } = execution.plan;
  const ending: Ending = await (pairwise ? judgePair(attempt, pairwise) : answerAndScore(attempt)).finally(() =>
    limit.end(),
  );
  return raised.length > 0 ? { ...ending, warnings: distinctWarnings(raised) } : ending;
}

/** Gets the answer unless there is a whole one already, stores it, and only then has it judged. */
async function answerAndScore(attempt: Attempt): Promise<Ending> {
  const { app, plan, claim, warn } = attempt;
  const { content } = claim;
  const stored = claim.answer?.output === null ? null : claim.answer;
  if (claim.callStarted && !stored) return { status: "ERRORED", error: CALL_IN_DOUBT };
  const toScore = [...plannedParts(plan, content), ...(stored ? [] : testStepsOf(plan.target))];
  const choices = toScore.flatMap(({ metrics }) => metrics);
  if (!plannedJudge(plan, claim.judgeModelId) && needsJudge(app.metrics, choices)) {
    return { status: "ERRORED", error: NO_JUDGE };
  }

  const { answer, fault } = stored ? { answer: stored, fault: null } : await getAnswer(attempt);
  const metrics = plannedMetrics(plan, content);
  caseWarnings(content, { grading: plan.grading, metrics, target: plan.target, answer }).forEach(warn);
  notImportedWarnings(claim.metadata).forEach(warn);
  answer.warnings.forEach(warn);
  if (fault) return { status: "ERRORED", answer, scores: answer.stepScores, error: fault };
  if (!stored) await attempt.save({ status: "RUNNING", answer });

  const stoppedAt = failedStepOf(answer);
  if (stoppedAt) {
    const ofStep = answer.stepScores.filter(({ step, turn }) => step === stoppedAt.name && turn === stoppedAt.turn);
    return { ...caseOutcome(ofStep), scores: answer.stepScores };
  }
  const scores = await scoreParts(attempt, answer);
  const error = unusedMockFault(content.toolMocks, answer);
  return { ...(error ? { status: "ERRORED", error } : caseOutcome(scores)), scores: [...answer.stepScores, ...scores] };
}
