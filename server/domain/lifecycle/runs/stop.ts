import type { FaultInfo } from "../../../platform/core/fault.ts";
import type { Db, Run } from "../../../platform/db/client.ts";
import type { App } from "../../app.ts";
import { LACKS_A_WORKER, type PluginVersions } from "../../results/runs/plugins.ts";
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

/** Ends a run that cannot or must not go on without the command that started it. */
export async function abandonRun(app: App, id: string): Promise<void> {
  const message = "The run was cancelled because the command that was running it is gone. Run the file again.";
  await app.prisma.$transaction((db) => stopRun(app, db, id, { code: "CANCELLED", message }));
}

/**
 * Gives a function that ends the runs whose plugins none of the living workers has had for as long as a case run may
 * take. Once a plugin has been upgraded everywhere, a run that was planned with the old version would wait for ever.
 */
export function expireUnservedRuns(): (app: App) => Promise<void> {
  let firstSeenAt = new Map<string, number>();
  return async (app) => {
    const now = app.now().getTime();
    const unserved = await app.prisma.$queryRaw<{ id: string; plugins: PluginVersions }[]>`
      select id, plugins from runs where status = 'RUNNING' and ${LACKS_A_WORKER} and exists (select from workers)`;
    firstSeenAt = new Map(unserved.map(({ id }) => [id, firstSeenAt.get(id) ?? now]));
    for (const { id, plugins } of unserved) {
      if (now - (firstSeenAt.get(id) ?? now) < app.settings.runTimeoutS * 1000) continue;
      const needed = Object.entries(plugins).map(([name, version]) => `${name} at version ${version}`);
      const message = `No worker has ${needed.join(" and ")}. Give the server and its workers the same PROOFRUN_PLUGINS, and retry the run.`;
      await app.prisma.$transaction((db) => stopRun(app, db, id, { code: "METRIC_FAILED", message }));
    }
  };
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
