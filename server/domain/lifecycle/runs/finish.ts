import { type Db, Prisma, type Run, toColumn } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { enqueue } from "../../../platform/db/queue.ts";
import type { App } from "../../app.ts";
import { recordEvidence } from "../../gates/coverage/evidence.ts";
import { spendStopOf } from "../../results/runs/max-cost.ts";
import { planOf } from "../../results/runs/plan.ts";
import { countsOf, topicsOfRun } from "../../results/runs/runs.ts";
import { summarise } from "../../results/runs/summary.ts";
import { runVerdict } from "../../results/runs/verdict.ts";
import { notifyOfRun } from "../../webhooks/notify.ts";

/** Ends a run if all its case runs have. Any number of processes may try: one does it. */
export async function finishRun(app: App, runId: string): Promise<void> {
  await app.prisma.$transaction(async (db) => {
    const run = await lockUnfinishedRun(db, runId);
    if (run && countsOf(run).pending === 0) await conclude(app, db, run);
  });
}

/** Whatever changes a run's case runs locks the run first, so that no two writers can wait on each other. */
export async function lockUnfinishedRun(db: Db, id: string): Promise<Run | null> {
  await db.$executeRaw`select from runs where id = ${id}::uuid for no key update`;
  return db.run.findFirst({ where: { id, status: "RUNNING" } });
}

/** Gives a locked run with nothing pending its verdict, in one transaction with all that follows from it. */
export async function conclude(app: App, db: Db, run: Run): Promise<void> {
  const summary = await summarise(db, run);
  const stoppedBy = await spendStopOf(db, run);
  const status =
    run.cancelled > 0 ? "CANCELLED" : runVerdict({ ...run, stoppedBy }, summary.mustPass, planOf(run).passThreshold);
  const finished = await db.run.update({
    where: { id: run.id },
    data: { status, stoppedBy, summary: toColumn(summary), finishedAt: app.now(), secrets: Prisma.DbNull },
  });
  await recordEvidence(db, finished);
  await notifyOfRun(app, db, finished);
  // A job, since deciding takes the workspace's lock, which must not be waited for while holding a run's.
  const { trigger, workspaceId, targetId } = run;
  if (trigger === "CANARY" && targetId) await enqueue(db, "decide_canaries", { workspaceId, targetId });
  await announce(db, [...topicsOfRun(run), `run-ended:${run.id}`]);
}
