import type { FaultInfo } from "../../../platform/core/fault.ts";
import type { Db, Run } from "../../../platform/db/client.ts";
import type { App } from "../../app.ts";
import { findRun } from "../../results/runs/runs.ts";
import { type Caller, requireScope, transaction } from "../../workspaces/caller.ts";
import { conclude, lockUnfinishedRun } from "./finish.ts";

/** Keeps the results that are in, and aborts the calls in flight. A run that has ended stays as it is. */
export async function cancelRun(caller: Caller, id: string): Promise<Run> {
  requireScope(caller, "run:write");
  const { app, author } = caller;
  const run = await findRun(caller, id);
  const error = { code: "CANCELLED", message: `The run was cancelled by ${author}.` } as const;
  await transaction(caller, ({ db }) => stopRun(app, db, run.id, error));
  return findRun(caller, id);
}

/** Ends the runs of one case that have had no result in time, whether or not any worker is there. */
export async function expireOverdueRuns(app: App): Promise<void> {
  const now = app.now();
  const overdue = await app.prisma.$queryRaw<{ id: string }[]>`
    select id from runs where status = 'RUNNING' and deadline <= ${now}::timestamptz`;
  const message = `No result within ${app.settings.runTimeoutS} s of the request. Check that a worker is running, that an agent in code has a runner, and that the target answers.`;
  for (const { id } of overdue)
    await app.prisma.$transaction((db) => stopRun(app, db, id, { code: "TIMEOUT", message }));
}

/** Ends a run whose agent only the command that started it could serve. */
export async function abandonRun(app: App, id: string): Promise<void> {
  const message = "The run was cancelled because the command that was running its agent is gone. Run the file again.";
  await app.prisma.$transaction((db) => stopRun(app, db, id, { code: "CANCELLED", message }));
}

async function stopRun(app: App, db: Db, id: string, error: FaultInfo): Promise<void> {
  if (!(await lockUnfinishedRun(db, id))) return;
  const cancelled = error.code === "CANCELLED";
  const { count } = await db.caseRun.updateMany({
    where: { runId: id, status: { in: ["QUEUED", "RUNNING"] } },
    data: { status: cancelled ? "CANCELLED" : "ERRORED", error: { ...error }, workerId: null, finishedAt: app.now() },
  });
  const counted = await db.run.update({
    where: { id },
    data: { [cancelled ? "cancelled" : "errored"]: { increment: count } },
  });
  await conclude(app, db, counted);
}
