import type { Db, Run } from "../../../platform/db/client.ts";
import type { App } from "../../app.ts";
import type { Caller } from "../../workspaces/caller.ts";
import { awaitedAgents } from "./awaited-runners.ts";
import { LACKS_A_WORKER } from "./plugins.ts";

export type WaitingReason =
  "NO_WORKER" | "NO_RUNNER" | "RATE_LIMITED" | "MODEL_UNAVAILABLE" | "WORKERS_BUSY" | "DATABASE_UNWRITABLE";

/** A worker that has room takes a new run up well within this. */
const PICK_UP_MS = 2000;

/** Why each of these runs is making no progress. Null for one that has ended, or that is being worked on. */
export async function waitingReasons({ db, app }: Caller, runs: readonly Run[]): Promise<(WaitingReason | null)[]> {
  if (!runs.some(({ status }) => status === "RUNNING")) return runs.map(() => null);
  const noWorker = (await db.worker.count()) === 0;
  const unattended = await unattendedRuns(db, app.now());
  const awaited = await awaitedAgents(db, runs);
  const withPlugins = runs.filter(({ status, plugins }) => status === "RUNNING" && plugins).map(({ id }) => id);
  const unserved =
    withPlugins.length === 0
      ? []
      : await db.$queryRaw<{ id: string }[]>`
    select id from runs where id = any(${withPlugins}::uuid[]) and ${LACKS_A_WORKER}`;
  return runs.map(({ id, status, rateLimitedUntil, unavailableUntil }, index) => {
    if (status !== "RUNNING") return null;
    if (app.writes.trouble()) return "DATABASE_UNWRITABLE";
    if (noWorker || unserved.some((run) => run.id === id)) return "NO_WORKER";
    if (awaited[index]?.length) return "NO_RUNNER";
    if (rateLimitedUntil && rateLimitedUntil > app.now()) return "RATE_LIMITED";
    if (unavailableUntil && unavailableUntil > app.now()) return "MODEL_UNAVAILABLE";
    return unattended.some((run) => run.id === id) ? "WORKERS_BUSY" : null;
  });
}

/** The runs of every workspace that have work left, none of which any worker has. */
export function unattendedRuns(db: Db, now: Date): Promise<Pick<Run, "id" | "targetId" | "suiteId">[]> {
  return db.$queryRaw`
    select id, target_id as "targetId", suite_id as "suiteId" from runs
    where status = 'RUNNING' and total > passed + failed + errored + cancelled
      and created_at < ${new Date(now.getTime() - PICK_UP_MS)}::timestamptz
      and id not in (select run_id from case_runs where worker_id = any(array(select id from workers)))`;
}

/** The unfinished work of every workspace, and the workers that there are for it. */
export async function queueState({ prisma, now }: App): Promise<{ depth: number; ageS: number; workers: number }> {
  const { _sum, _min } = await prisma.run.aggregate({
    where: { status: "RUNNING" },
    _sum: { total: true, passed: true, failed: true, errored: true },
    _min: { createdAt: true },
  });
  return {
    depth: (_sum.total ?? 0) - (_sum.passed ?? 0) - (_sum.failed ?? 0) - (_sum.errored ?? 0),
    ageS: _min.createdAt ? (now().getTime() - _min.createdAt.getTime()) / 1000 : 0,
    workers: await prisma.worker.count(),
  };
}
