import type { Expectations } from "../../domain/catalog/content/input.ts";
import { plannedJudge, plannedParts } from "../../domain/results/runs/plan.ts";
import { type Happened, happenedIn } from "../../engine/conversation/samples.ts";
import { knownToolsOf, toolSchemasOf } from "../../engine/generation/inspect.ts";
import type { Answer } from "../../engine/generation/types.ts";
import type { Sample } from "../../engine/judging/plugin.ts";
import { type Scorer, scoreSample } from "../../engine/judging/score.ts";
import type { MetricChoice, Score } from "../../engine/judging/types.ts";
import { TimeLimit } from "../../platform/core/time-limit.ts";
import { type Attempt, passingOnWarnings } from "./execution.ts";

/**
 * Scores each turn, and then the whole. One part is judged at a time, so a long conversation takes no more of the judge
 * or of memory at once than a single answer does.
 */
export async function scoreParts(attempt: Attempt, answer: Answer): Promise<Score[]> {
  const { plan, claim, limit } = attempt;
  const scores: Score[] = [];
  for (const { turn, metrics, expected } of plannedParts(plan, claim.content)) {
    if (metrics.length === 0) continue;
    const sample = sampleOf(attempt, expected, answer, happenedIn(claim.content, answer, turn));
    const ofPart = await score(attempt, metrics, sample, limit);
    scores.push(...ofPart.map((each) => (turn === null ? each : { ...each, turn })));
  }
  return scores;
}

export function score(
  attempt: Attempt,
  choices: MetricChoice[],
  sample: Sample,
  within: TimeLimit,
  scorer: Scorer = attempt.app.metrics,
): Promise<Score[]> {
  const { app, plan, claim, cache, warn } = attempt;
  const { judgingTimeoutS } = app.settings;
  const message = `Judging took longer than ${judgingTimeoutS} s. Check the judge model, or raise PROOFRUN_JUDGING_TIMEOUT_S.`;
  const limit = new TimeLimit({ seconds: judgingTimeoutS, message, within });
  const chat = passingOnWarnings(plan.pairwise ? attempt.calls.askPairwise : attempt.calls.askJudge, warn);
  const judgeModel = plannedJudge(plan, claim.judgeModelId);
  return scoreSample(scorer, choices, sample, {
    limit,
    chat,
    embed: attempt.calls.embed,
    judgeModel,
    cache,
    warn,
  }).finally(() => limit.end());
}

export function sampleOf({ plan, claim }: Attempt, expected: Expectations, answer: Answer, happened: Happened): Sample {
  const { expectedOutput, context, rubric, expectedToolCalls, expectedStatus } = expected;
  return {
    ...happened,
    expectedOutput,
    context,
    rubric,
    expectedToolCalls,
    expectedStatus,
    userGoal: claim.content.user?.goal ?? null,
    variables: claim.content.variables,
    metadata: claim.metadata,
    knownTools: knownToolsOf(plan.target, answer) ?? undefined,
    tools: toolSchemasOf(plan.target, answer),
  };
}
