import type { App } from "../domain/app.ts";
import { finishRun } from "../domain/lifecycle/runs/finish.ts";
import { expireOverdueRuns, expireUnservedRuns } from "../domain/lifecycle/runs/stop.ts";
import { openLanes } from "../domain/results/runs/lane.ts";
import { topicsOfRun } from "../domain/results/runs/runs.ts";
import { unattendedRuns } from "../domain/results/runs/waiting.ts";
import { repeat } from "../platform/core/repeat.ts";
import type { Running } from "../platform/core/running.ts";
import type { Db } from "../platform/db/client.ts";
import { announce, type Topic } from "../platform/db/events.ts";
import { isOutage } from "../platform/db/retry.ts";
import { orphanedClaims, takeBack } from "./case-runs/take-back.ts";
import { cancelRunsOfDeadCommands } from "./commands.ts";
import { freeAbandonedJobs, rollCall } from "./presence.ts";
import { runnerUpkeep } from "./runner-upkeep.ts";

const INTERVAL_MS = 500;

/**
 * Puts right whatever a crash can leave behind. Every process does this, with or without a worker of its own, and
 * outside the queue, since the queue is among the things that it mends. Each step is safe to do twice at once.
 */
export function startUpkeep(app: App): Running {
  const report = (err: unknown) => app.log[isOutage(err) ? "debug" : "error"]({ err }, "Upkeep failed");
  const forgetDeadWorkers = rollCall(app);
  const steps = [
    async () => recoverWork(app, await forgetDeadWorkers()),
    freeAbandonedJobs,
    reopenLanes,
    runnerUpkeep(app),
    expireOverdueRuns,
    expireUnservedRuns(),
    finishCompleteRuns,
    announceWaits(),
    cancelRunsOfDeadCommands,
  ];
  return repeat(
    INTERVAL_MS,
    async () => {
      for (const step of steps) await step(app).catch(report);
    },
    report,
  );
}

async function recoverWork(app: App, deadWorkers: number): Promise<void> {
  const orphans = await orphanedClaims(app);
  if (deadWorkers + orphans.length === 0) return;
  await takeBack(app, orphans);
  app.log.warn({ workers: deadWorkers, caseRuns: orphans.length }, "Took back the work of workers that have stopped");
  await announce(app.prisma, (await runningRuns(app.prisma)).flatMap(topicsOfRun));
}

/** Sees to it that every lane with queued work has a job waiting, for any worker that is not on it yet. */
async function reopenLanes({ prisma }: App): Promise<void> {
  // Steps from lane to lane along the index, however long each one is.
  const lanes = await prisma.$queryRaw<{ lane: string }[]>`
    with recursive queued as (
      select min(lane) as lane from case_runs where status = 'QUEUED'
      union all
      select (select min(lane) from case_runs where status = 'QUEUED' and lane > queued.lane)
      from queued where lane is not null
    )
    select lane from queued where lane is not null
    except
    select jsonb_object_keys(flags) from graphile_worker.jobs
    where task_identifier = 'drain_lane' and locked_at is null and attempts < max_attempts and run_at <= now()`;
  if (lanes.length > 0)
    await openLanes(
      prisma,
      lanes.map(({ lane }) => lane),
    );
}

/** Gives a step that tells a run's followers when it begins or ceases to wait, since no write to the run would. */
function announceWaits(): (app: App) => Promise<void> {
  let before = new Set<Topic>();
  return async ({ prisma, now, writes }) => {
    const waiting = writes.trouble() ? await runningRuns(prisma) : await unattendedRuns(prisma, now());
    const after = new Set(waiting.flatMap(topicsOfRun));
    const changed = [...before, ...after].filter((topic) => before.has(topic) !== after.has(topic));
    before = after;
    if (changed.length > 0) await announce(prisma, changed);
  };
}

function runningRuns(db: Db): ReturnType<typeof unattendedRuns> {
  return db.run.findMany({ where: { status: "RUNNING" }, select: { id: true, targetId: true, suiteId: true } });
}

/** The worker that stores a run's last result finishes the run, unless it dies in between. */
async function finishCompleteRuns(app: App): Promise<void> {
  const complete = await app.prisma.$queryRaw<{ id: string }[]>`
    select id from runs where status = 'RUNNING' and total = passed + failed + errored + cancelled
    for no key update skip locked`;
  for (const { id } of complete) {
    await finishRun(app, id).catch((err) => app.log.warn({ err, runId: id }, "Could not finish a run yet"));
  }
}
