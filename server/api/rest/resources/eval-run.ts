import { z } from "zod";
import { planOf } from "../../../domain/results/runs/plan.ts";
import { runWarnings } from "../../../domain/results/runs/run-warnings.ts";
import { countsOf } from "../../../domain/results/runs/runs.ts";
import { storedSummary } from "../../../domain/results/runs/summary.ts";
import { type WaitingReason, waitingReasons } from "../../../domain/results/runs/waiting.ts";
import type { Caller } from "../../../domain/workspaces/caller.ts";
import { isSpendFault, SPEND_FAULTS } from "../../../platform/core/fault.ts";
import type { Run } from "../../../platform/db/client.ts";
import { component, time, uuid } from "../conventions/components.ts";
import { lowerCase } from "../conventions/field-names.ts";
import { presentSummary, runSummary } from "./run-summary.ts";
import { presentRunWarning, runWarning } from "./warning.ts";

const counts = z.object({
  total: z.int().describe("Cases times trials. The other five add up to it."),
  pending: z.int().describe("Queued or running."),
  passed: z.int().describe("Passed."),
  failed: z.int().describe("A metric fell short."),
  errored: z.int().describe("Ended without a verdict."),
  cancelled: z.int().describe("Cancelled."),
});

export const evalRun = component(
  "EvalRun",
  z.object({
    id: uuid.describe("Its id."),
    name: z.string().describe("The name of its suite, target or case when it started."),
    eval_suite_id: uuid.nullable().describe("Its suite, if it ran one."),
    workflow_target_id: uuid.nullable().describe("The agent, team or workflow. Null if a suite file brought its own."),
    version_id: uuid.nullable().describe("The version that it tested, if a stored one."),
    status: z
      .enum(["running", "passed", "failed", "errored", "cancelled"])
      .describe("`errored` means that errors leave it open whether it would have passed."),
    waiting_reason: z
      .enum(["no_worker", "rate_limited", "model_unavailable", "no_runner", "workers_busy", "database_unwritable"])
      .nullable()
      .describe("Why it is making no progress."),
    counts: counts.describe("Its progress."),
    summary: runSummary.nullable().describe("Its figures. Null until it has ended."),
    warnings: z.array(runWarning).describe("Why it may mean less than it seems to. Complete once it has ended."),
    pass_threshold: z.number().describe("The pass rate, in percent, that it has to reach."),
    max_cost: z.number().nullable().describe("The cost at which it stops starting calls."),
    stopped_by: z.enum(SPEND_FAULTS).nullable().describe("The cap or budget that left some of it undone."),
    trials: z.int().describe("How many times each case is run."),
    trigger: z.string().describe("What started it: manual, schedule, canary, retry, rescore or file."),
    isolation: z
      .enum(["enforced", "cooperative", "guarded"])
      .describe(
        "`cooperative` when a part of the target is behind a URL or unguarded, and has to hold its own tools back. `guarded` when a guard withholds the tool calls of an agent in code.",
      ),
    labels: z.record(z.string(), z.string()).describe("Such as branch and commit."),
    author: z.string().describe("The name of the person or token that started it."),
    created_at: time.describe("When it was accepted."),
    finished_at: time.nullable().describe("When it ended."),
  }),
);

export type EvalRun = z.output<typeof evalRun>;

export async function presentEvalRuns(caller: Caller, runs: Run[]): Promise<EvalRun[]> {
  const reasons = await waitingReasons(caller, runs);
  return Promise.all(runs.map((run, index) => present(caller, run, reasons[index])));
}

export async function presentEvalRun(caller: Caller, run: Run): Promise<EvalRun> {
  const [reason] = await waitingReasons(caller, [run]);
  return present(caller, run, reason);
}

async function present({ db }: Caller, run: Run, waiting: WaitingReason | null | undefined): Promise<EvalRun> {
  const summary = storedSummary(run);
  return {
    id: run.id,
    name: run.name,
    eval_suite_id: run.suiteId,
    workflow_target_id: run.targetId,
    version_id: run.versionId,
    status: lowerCase(run.status),
    waiting_reason: waiting ? lowerCase(waiting) : null,
    counts: countsOf(run),
    summary: summary && presentSummary(summary),
    warnings: (await runWarnings(db, run)).map(presentRunWarning),
    pass_threshold: planOf(run).passThreshold,
    max_cost: planOf(run).cap?.maxCost ?? null,
    stopped_by: isSpendFault(run.stoppedBy) ? run.stoppedBy : null,
    trials: run.trials,
    trigger: lowerCase(run.trigger),
    isolation: lowerCase(run.isolation),
    labels: run.labels as EvalRun["labels"],
    author: run.author,
    created_at: run.createdAt.toISOString(),
    finished_at: run.finishedAt?.toISOString() ?? null,
  };
}
