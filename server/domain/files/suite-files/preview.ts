import { mostTurnsOf } from "../../../engine/conversation/scenario.ts";
import type { Run } from "../../../platform/db/client.ts";
import { variantsOf } from "../../results/experiments/experiments.ts";
import { plannedParts, planOf } from "../../results/runs/plan.ts";
import { readCaseRuns } from "../../results/runs/read.ts";
import { runWarnings } from "../../results/runs/run-warnings.ts";
import type { RunWarning } from "../../results/runs/warnings.ts";
import { type Caller, lockingTransaction, requireScope } from "../../workspaces/caller.ts";
import { runSuiteFile } from "./run.ts";

/** What a suite file would take to run, over all its variants if it is an experiment. */
export interface FilePreview {
  runCount: number;
  caseCount: number;
  trials: number;
  targetCalls: number;
  judgeCalls: number;
  userCalls: number;
  warnings: RunWarning[];
}

/** Ends a transaction without committing it. */
class Undone extends Error {
  constructor(readonly preview: FilePreview) {
    super();
  }
}

/** Accepts the run in a transaction that is rolled back, so it refuses exactly what a real one would. */
export async function previewSuiteFile(caller: Caller, input: unknown, options: unknown): Promise<FilePreview> {
  requireScope(caller, "run:write");
  return lockingTransaction(caller, async ({ db }) => {
    const { run, experiment } = await runSuiteFile({ ...caller, db }, input, options);
    const runCount = experiment ? (await variantsOf(db, experiment)).length : 1;
    const { target, judge, user } = await callsPerTrial({ ...caller, db }, run);
    const times = runCount * run.trials;
    throw new Undone({
      runCount,
      caseCount: run.total / run.trials,
      trials: run.trials,
      targetCalls: target * times,
      judgeCalls: judge * times,
      userCalls: user * times,
      warnings: await runWarnings(db, run),
    });
  }).catch((error) => (error instanceof Undone ? error.preview : Promise.reject(error)));
}

/** Every simulated conversation is taken to use all its turns, and every judged score to take one call. */
async function callsPerTrial(caller: Caller, run: Run): Promise<Record<"target" | "judge" | "user", number>> {
  const { app, db } = caller;
  const plan = planOf(run);
  const judged = new Set(app.metrics.list().flatMap(({ name, requires }) => (requires.includes("judge") ? name : [])));
  const calls = { target: 0, judge: 0, user: 0 };
  const rows = await db.caseRun.findMany({ where: { runId: run.id, trial: 1 }, select: { id: true } });
  for await (const batch of readCaseRuns(caller, rows, ["content"])) {
    for (const { content } of batch) {
      const metrics = plannedParts(plan, content).flatMap(({ metrics }) => metrics);
      calls.target += mostTurnsOf(content);
      calls.judge += metrics.filter(({ name }) => judged.has(name)).length;
      calls.user += content.user?.maxTurns ?? 0;
    }
  }
  return calls;
}
