import type { TaskList } from "graphile-worker";
import type { App } from "../domain/app.ts";
import { queueDueSuites, runDueSuite } from "../domain/lifecycle/runs/schedule.ts";
import { decideCanaries } from "../domain/lifecycle/versions/decide-canaries.ts";
import { sweepBlobs } from "../domain/results/blobs/sweep.ts";
import { announceBudgets } from "../domain/spend/budgets.ts";
import { deleteOldTraces } from "../domain/traces/retention.ts";
import { deliver } from "../domain/webhooks/deliver.ts";
import { repeat } from "../platform/core/repeat.ts";
import type { Running } from "../platform/core/running.ts";
import type { Jobs } from "../platform/db/queue.ts";
import { isOutage } from "../platform/db/retry.ts";
import { applyRetention } from "./retention.ts";

type Chores = { [Task in Exclude<keyof Jobs, "drain_lane">]: (payload: Jobs[Task]) => Promise<void> };

/** How many of one workspace's jobs a worker does at once, since they may all be waiting for its lock or its receivers. */
export const CHORE_SHARES = { run_due_suite: 1, decide_canaries: 1, sweep_blobs: 1, deliver_webhook: 4, webhook: 1 };

const SCHEDULE_TICK_MS = 1000;
const BUDGET_TICK_MS = 2000;
const RETENTION_TICK_MS = 3_600_000;

/** The short jobs. They have a pool of their own, so that they never wait behind lanes. */
export function choreTasks(app: App): TaskList {
  const chores: Chores = {
    run_due_suite: ({ workspaceId, suiteId }) => runDueSuite(app, workspaceId, suiteId),
    decide_canaries: ({ workspaceId, targetId }) => decideCanaries(app, workspaceId, targetId),
    sweep_blobs: ({ workspaceId }) => sweepBlobs(app, workspaceId),
    deliver_webhook: (job) => deliver(app, job),
  };
  return chores as TaskList;
}

/** Keeps turning due suites into jobs. The schedule itself lives in the suites' rows, so there is none to lose. */
export function startScheduler(app: App): Running {
  return repeat(
    SCHEDULE_TICK_MS,
    () => queueDueSuites(app),
    (err) => app.log[isOutage(err) ? "debug" : "error"]({ err }, "Could not look for due suites"),
  );
}

/** Keeps telling webhooks of budgets that run low. Any number of workers may: one does. */
export function startBudgetWatch(app: App): Running {
  return repeat(
    BUDGET_TICK_MS,
    () => announceBudgets(app),
    (err) => app.log[isOutage(err) ? "debug" : "warn"]({ err }, "Could not look at the models' budgets"),
  );
}

/** Every worker applies the retention periods, at its start and then hourly. Doing so twice at once is harmless. */
export function startRetention(app: App): Running {
  const { retentionDays } = app.settings;
  return repeat(
    RETENTION_TICK_MS,
    async (stopping) => {
      const runs = retentionDays ? await applyRetention(app, retentionDays, stopping) : 0;
      if (runs > 0) app.log.info({ runs }, "Deleted runs that were past the retention period");
      const traces = await deleteOldTraces(app, stopping);
      if (traces > 0) app.log.info({ traces }, "Deleted traces that were past the retention period");
    },
    (err) => app.log.warn({ err }, "Could not apply the retention period"),
  );
}
