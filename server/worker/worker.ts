import type { App } from "../domain/app.ts";
import type { Running } from "../platform/core/running.ts";
import { createPool } from "../platform/db/pool.ts";
import type { Jobs } from "../platform/db/queue.ts";
import { createCaseRunner } from "./case-runs/case-runner.ts";
import { returnStrayClaims } from "./case-runs/stray-claims.ts";
import { choreTasks, startBudgetWatch, startRetention, startScheduler } from "./chores.ts";
import { startJobPool } from "./job-pool.ts";
import { createLanes } from "./lanes/lanes.ts";
import { startMonitors } from "./monitors.ts";
import { announcePresence } from "./presence.ts";

const LANES_AT_ONCE = 32;
const CHORES_AT_ONCE = 8;
const POOL_SIZE = 8;

/** Carries out case runs and chores. Stopping gives work in flight a grace period, then returns it to the queue. */
export async function startWorker(shared: App): Promise<Running> {
  // Its own connections, so that a busy API cannot keep results from being stored.
  const app = { ...shared, pool: createPool(shared.databaseUrl, POOL_SIZE, shared.log) };
  const presence = await announcePresence(app);
  const runner = createCaseRunner(app);
  const lanes = createLanes(app, presence.workerId, runner);
  const sweeping = returnStrayClaims(app, presence.workerId, lanes.claims);
  const pools = [
    startJobPool(app, presence, {
      tasks: { drain_lane: (payload) => lanes.drain((payload as Jobs["drain_lane"]).lane) },
      concurrency: LANES_AT_ONCE,
      declinedFlags: lanes.declined,
    }),
    startJobPool(app, presence, { tasks: choreTasks(app), concurrency: CHORES_AT_ONCE }),
  ];
  const timers = [startScheduler(app), startBudgetWatch(app), startRetention(app), startMonitors(app)];
  app.log.info({ workerId: presence.workerId, concurrency: app.settings.concurrency }, "Worker started");

  return {
    async stop() {
      lanes.close();
      const grace = setTimeout(runner.handOver, app.settings.shutdownGraceS * 1000);
      await Promise.allSettled([...timers, ...pools].map((part) => part.stop()));
      clearTimeout(grace);
      await sweeping.stop();
      await presence.stop();
      await app.pool.end();
    },
  };
}
