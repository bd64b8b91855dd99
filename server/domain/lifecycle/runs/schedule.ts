import { Refusal } from "../../../platform/core/errors.ts";
import { Prisma, type Suite } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { enqueue, type Jobs } from "../../../platform/db/queue.ts";
import type { App } from "../../app.ts";
import { suiteAsOwner } from "../../catalog/cases/owner.ts";
import { planCron } from "../../catalog/suites/cron.ts";
import { findSuite, topicsOfSuite } from "../../catalog/suites/suites.ts";
import { runCasesOf } from "../../results/runs/start.ts";
import { type Caller, systemCaller, withSharedLock } from "../../workspaces/caller.ts";

/** When a row of `suites` is next due. Null if nothing is scheduled, or there is nothing to run. */
const DUE_AT = Prisma.sql`
  case when schedule_enabled and archived_at is null and target_id is not null
    and exists (select from test_cases where suite_id = suites.id and enabled)
  then case when schedule_cron is not null then cron_due_at
    else coalesce(last_scheduled_at + make_interval(mins => schedule_interval_minutes), 'epoch') end
  end`;

/** When each suite's next scheduled run starts at the earliest. The suites must be the caller's. */
export async function nextScheduledTimes({ db, app }: Caller, suites: readonly Suite[]): Promise<(Date | null)[]> {
  const rows = await db.$queryRaw<{ dueAt: Date | null }[]>`
    select (select ${DUE_AT} from suites where id = wanted.id) as "dueAt"
    from unnest(${suites.map(({ id }) => id)}::uuid[]) with ordinality as wanted (id, place)
    order by place`;
  const now = app.now();
  return rows.map(({ dueAt }) => (dueAt && dueAt < now ? now : dueAt));
}

/** Queues a job for each suite that is due. It can be called by any number of processes at once. */
export async function queueDueSuites(app: App): Promise<void> {
  const due = await app.prisma.$queryRaw<Jobs["run_due_suite"][]>`
    select workspace_id as "workspaceId", id as "suiteId" from suites where schedule_enabled and ${isDue(app.now())}`;
  for (const job of due) await enqueue(app.prisma, "run_due_suite", job, { key: `run_due_suite:${job.suiteId}` });
}

/**
 * Starts a suite's scheduled run, unless it is no longer due. The stamp and the run are one transaction, so several
 * workers start one run between them. The stamp is the present time, so missed times are not made up for.
 */
export async function runDueSuite(app: App, workspaceId: string, suiteId: string): Promise<void> {
  await withSharedLock(systemCaller(app, workspaceId, "Schedule"), async (caller) => {
    const now = app.now();
    const stamped = await caller.db.$executeRaw`
      update suites set last_scheduled_at = ${now}::timestamptz, last_schedule_error = null
      where id = ${suiteId}::uuid and ${isDue(now)}`;
    if (stamped === 0) return;
    const suite = await findSuite(caller, suiteId);
    await planCron(caller.db, suite, now);
    await runCasesOf(caller, suiteAsOwner(suite), { trigger: "SCHEDULE" }).catch(async (err) => {
      // Such as a cost cap on a model with no prices. The stamp stays, as trying again at once would not help.
      if (!(err instanceof Refusal)) throw err;
      app.log.error({ suiteId, reason: err.message }, "A scheduled run could not start");
      await caller.db.$executeRaw`update suites set last_schedule_error = ${err.message} where id = ${suiteId}::uuid`;
      await announce(caller.db, topicsOfSuite(suite));
    });
  });
}

/** A suite waits for its own unfinished runs, and is due as soon as they end. */
function isDue(now: Date): Prisma.Sql {
  return Prisma.sql`
    ${DUE_AT} <= ${now}::timestamptz and not exists (select from runs where suite_id = suites.id and status = 'RUNNING')`;
}
