import type { App } from "../domain/app.ts";
import type { Running } from "../platform/core/running.ts";
import { createPrisma } from "../platform/db/client.ts";
import { createPool } from "../platform/db/pool.ts";
import type { Jobs } from "../platform/db/queue.ts";
import { createCaseRunner } from "./case-runs/case-runner.ts";
import { returnStrayClaims } from "./case-runs/stray-claims.ts";
import { CHORE_SHARES, choreTasks, startBudgetWatch, startRetention, startScheduler } from "./chores.ts";
import { type JobPool, startJobPool } from "./job-pool.ts";
import { createLanes } from "./lanes/lanes.ts";
import { startMonitors } from "./monitors.ts";
import { announcePresence } from "./presence.ts";
import { inShares } from "./shares.ts";

/** Such a job only brings the worker to a lane, and is over at once. */
const INVITATIONS_AT_ONCE = 2;
const CHORES_AT_ONCE = 24;
const POOL_SIZE = 10;

/** Carries out case runs and chores. Stopping gives work in flight a grace period, then returns it to the queue. */
export async function startWorker(shared: App): Promise<Running> {
  // Its own connections, so that a busy API cannot keep results from being stored.
  const pool = createPool(shared.databaseUrl, POOL_SIZE, shared.log);
  shared.writes.watch(pool);
  const app = { ...shared, pool, prisma: createPrisma(pool), cutOff: new AbortController() };
  const presence = await announcePresence(app);
  const runner = createCaseRunner(app);
  const lanes = createLanes(app, presence.workerId, runner, () => invitations.nudge());
  const sweeping = returnStrayClaims(app, presence.workerId, lanes.claims);
  const invitations: JobPool = startJobPool(app, presence, {
    tasks: { drain_lane: (payload) => lanes.join((payload as Jobs["drain_lane"]).lane) },
    concurrency: INVITATIONS_AT_ONCE,
    declinedFlags: lanes.declined,
  });
  const chores = startJobPool(app, presence, {
    ...inShares(choreTasks(app), CHORE_SHARES),
    concurrency: CHORES_AT_ONCE,
  });
  const timers = [startScheduler(app), startBudgetWatch(app), startRetention(app), startMonitors(app)];
  app.log.info({ workerId: presence.workerId, concurrency: app.settings.concurrency }, "Worker started");

  return {
    async stop() {
      const grace = setTimeout(runner.handOver, app.settings.shutdownGraceS * 1000);
      await Promise.allSettled([lanes, ...timers, invitations, chores].map((part) => part.stop()));
      clearTimeout(grace);
      await sweeping.stop();
      await presence.stop();
      await pool.end();
    },
  };
}
