import { z } from "zod";
import { type StaleReason, staleReasons } from "../../../domain/gates/coverage/freshness.ts";
import type { Parts } from "../../../domain/results/runs/parts.ts";
import { readCaseRuns } from "../../../domain/results/runs/read.ts";
import { errorOf, warningsOf } from "../../../domain/results/runs/results.ts";
import { acceptedTimes } from "../../../domain/results/runs/runs.ts";
import type { Caller } from "../../../domain/workspaces/caller.ts";
import type { Score } from "../../../engine/judging/types.ts";
import { json } from "../../../platform/core/input.ts";
import type { CaseRun, CaseRunStatus } from "../../../platform/db/client.ts";
import { component, time, uuid } from "../conventions/components.ts";
import { lowerCase } from "../conventions/field-names.ts";
import { conversation, presentConversation } from "./conversation.ts";
import { warning } from "./warning.ts";

const metricResult = component(
  "MetricResult",
  z.object({
    metric: z.string().describe("The metric's name."),
    score: z.number().nullable().describe("From 0 to 1, where higher is better. Null if it was skipped or errored."),
    threshold: z.number().describe("The score that passes."),
    passed: z.boolean().describe("Whether the score reached the threshold. False when there is no score."),
    skipped: z.boolean().describe("Whether the metric had nothing to check. That fails no run."),
    reason: z.string().nullable().describe("Why it scored so, or why it was skipped."),
    error: z.string().nullable().describe("Why it could not score."),
    label: z.string().nullable().describe("The label that the metric was chosen with."),
    step: z.string().nullable().describe("The workflow's test step that asked for it, if one did."),
    turn: z
      .int()
      .optional()
      .describe("The turn of a conversation that it scored. Left out if it scored the whole case."),
  }),
);

const toolCall = z.object({
  name: z.string().describe("The tool's name."),
  arguments: json.describe("The arguments, or the text as it was written when that is not JSON."),
  agent: z.string().optional().describe("The team member or workflow step that made the call."),
});

export const testRunStatus = z.enum(["running", "passed", "failed"]);

export const testRun = component(
  "TestRun",
  z.object({
    id: uuid.describe("Its id."),
    test_case_id: uuid.nullable().describe("Its case. Null if that came from a suite file, or is only scored again."),
    eval_run_id: uuid.describe("The eval run that holds it, with any others that the same request started."),
    name: z.string().describe("The name that the case had."),
    trial: z.int().describe("Counts the case's trials in the eval run from 1."),
    status: testRunStatus.describe("A run that errored or was cancelled is `failed`, and has an `error`."),
    actual_output: z.string().nullable().describe("The target's answer."),
    tool_calls: z.array(toolCall).describe("The calls that the target tried to make, as far as they are known."),
    tool_calls_known: z.boolean().describe("False before the answer, and if a target behind a URL reports none."),
    conversation: conversation.optional().describe("There if the case has turns or a simulated user, and has begun."),
    results: z.array(metricResult).describe("One per metric."),
    error: z.string().nullable().describe("Why it ended without a verdict, and what to do."),
    error_code: z.string().nullable().describe("Such as NO_OUTPUT, TIMEOUT, NO_JUDGE_MODEL or CANCELLED."),
    warnings: z.array(warning).describe("Why it may mean less than it seems to."),
    stale: z.boolean().describe("Whether it no longer speaks for today's target and case."),
    stale_reason: z.enum(["target_changed", "case_changed", "expired"]).nullable().describe("Why it is stale."),
    created_at: time.describe("When it was asked for."),
    finished_at: time.nullable().describe("When it ended."),
  }),
);

export type TestRun = z.output<typeof testRun>;

const STATUS: Record<CaseRunStatus, TestRun["status"]> = {
  QUEUED: "running",
  RUNNING: "running",
  PASSED: "passed",
  FAILED: "failed",
  ERRORED: "failed",
  CANCELLED: "failed",
};

export function statusesShownAs(status: TestRun["status"]): CaseRunStatus[] {
  return (Object.keys(STATUS) as CaseRunStatus[]).filter((stored) => STATUS[stored] === status);
}

const SHOWN = ["answer.output", "answer.toolCalls", "answer.conversation", "scores"] as const;

export async function presentTestRuns(caller: Caller, rows: CaseRun[]): Promise<TestRun[]> {
  const presented: TestRun[] = [];
  for await (const batch of testRunBatches(caller, rows)) presented.push(...batch);
  return presented;
}

/** A case run whose run has been deleted since it was read is left out. */
export async function* testRunBatches(caller: Caller, rows: CaseRun[]): AsyncGenerator<TestRun[]> {
  if (rows.length === 0) return;
  const reasons = await staleReasons(caller, rows);
  const accepted = await acceptedTimes(caller, rows);
  const known = rows.flatMap((row, index) => {
    const createdAt = accepted.get(row.runId);
    return createdAt ? { ...row, createdAt, reason: reasons[index] } : [];
  });
  for await (const batch of readCaseRuns(caller, known, SHOWN)) yield batch.map(presentTestRun);
}

function presentTestRun(
  row: CaseRun & Parts<(typeof SHOWN)[number]> & { createdAt: Date; reason?: StaleReason | null },
): TestRun {
  const { answer, reason, createdAt } = row;
  const error = errorOf(row);
  return {
    id: row.id,
    test_case_id: row.testCaseId,
    eval_run_id: row.runId,
    name: row.name,
    trial: row.trial,
    status: STATUS[row.status],
    actual_output: answer?.output ?? null,
    tool_calls: answer?.toolCalls ?? [],
    tool_calls_known: Boolean(answer?.toolCalls),
    conversation: answer?.conversation ? presentConversation(answer.conversation) : undefined,
    results: row.scores.map(presentScore),
    error: error?.message ?? null,
    error_code: error?.code ?? null,
    warnings: warningsOf(row),
    stale: Boolean(reason),
    stale_reason: reason ? lowerCase(reason) : null,
    created_at: createdAt.toISOString(),
    finished_at: row.finishedAt?.toISOString() ?? null,
  };
}

function presentScore(score: Score): z.output<typeof metricResult> {
  return {
    metric: score.metric,
    score: score.status === "SCORED" ? score.value : null,
    threshold: score.threshold,
    passed: score.status === "SCORED" && score.passed,
    skipped: score.status === "SKIPPED",
    reason: score.status === "ERRORED" ? null : score.reason,
    error: score.status === "ERRORED" ? score.error.message : null,
    label: score.label,
    step: score.step,
    turn: score.turn,
  };
}
