import { EventEmitter } from "node:events";
import { Logger, runTaskList, type TaskList, type WorkerEvents, type WorkerPool } from "graphile-worker";
import type { App } from "../domain/app.ts";
import { repeat } from "../platform/core/repeat.ts";
import type { Running } from "../platform/core/running.ts";
import { isOutage } from "../platform/db/retry.ts";
import type { Presence } from "./presence.ts";

export interface JobPoolOptions {
  tasks: TaskList;
  concurrency: number;
  /** Jobs with any of these flags are left to other workers. */
  declinedFlags?: () => string[];
}

export interface JobPool extends Running {
  /** Looks for a job now. */
  nudge(): void;
}

const CHECK_INTERVAL_MS = 250;
/** A new job wakes a worker through `NOTIFY`. Polling only finds retries that have come due and jobs that were freed. */
const POLL_INTERVAL_MS = 2000;

/**
 * A graphile-worker pool that is replaced after any trouble with the database. Such a pool cannot be relied on: it may
 * have locked a job without hearing so, it waits up to a minute to listen again, and it never gets over a failure of
 * its first query. The old pool finishes its jobs beside the new one. Stopping waits for the jobs of both.
 */
export function startJobPool(app: App, presence: Presence, options: JobPoolOptions): JobPool {
  const { tasks, concurrency, declinedFlags: forbiddenFlags } = options;
  const logger = new Logger(() => (level, message, meta) => {
    app.log[level === "error" && meta?.failure ? "warn" : "debug"]({ source: "graphile-worker" }, message);
  });
  const preset = { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0, pollInterval: POLL_INTERVAL_MS } };
  const unfinished = new Set<Promise<unknown>>();
  let current: WorkerPool | undefined;

  function open(): WorkerPool {
    const events = new EventEmitter() as WorkerEvents;
    const settings = { logger, events, concurrency, forbiddenFlags, preset, noHandleSignals: true };
    const pool = runTaskList(settings, tasks, app.pool);
    for (const trouble of ["worker:getJob:error", "pool:listen:error", "pool:gracefulShutdown"] as const) {
      // Deferred, because graphile-worker sets its timer for the next attempt only after it has told of the failure.
      events.on(trouble, () => setImmediate(retire, pool));
    }
    events.once("worker:getJob:error", ({ error }) => {
      if (!isOutage(error)) app.log.warn({ err: error }, "Cannot take jobs, and will keep trying");
    });
    presence.poolIds.add(pool.id);
    const finished = pool.promise
      .catch((err) => app.log.debug({ err }, "A job pool stopped"))
      .finally(() => {
        presence.poolIds.delete(pool.id);
        unfinished.delete(finished);
      });
    unfinished.add(finished);
    return pool;
  }

  function retire(pool: WorkerPool | undefined): void {
    if (!pool || pool !== current) return;
    current = undefined;
    // The pool's own promise reports a failure.
    Promise.resolve(pool.gracefulShutdown()).catch(() => {});
  }

  async function replaceIfRetired(): Promise<void> {
    if (current) return;
    await app.pool.query("select");
    current = open();
  }

  const supervising = repeat(CHECK_INTERVAL_MS, replaceIfRetired, (err) =>
    app.log.debug({ err }, "Cannot start a job pool yet"),
  );
  return {
    nudge: () => current?.nudge(1),
    async stop() {
      await supervising.stop();
      retire(current);
      await Promise.all(unfinished);
    },
  };
}
