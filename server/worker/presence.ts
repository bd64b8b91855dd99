import { v7 as uuid } from "uuid";
import type { App } from "../domain/app.ts";
import { installedPlugins } from "../domain/results/runs/plugins.ts";
import type { Running } from "../platform/core/running.ts";
import { holdSession } from "../platform/db/session.ts";

export interface Presence extends Running {
  workerId: string;
  /** The graphile-worker pools that lock jobs on this worker's behalf. */
  poolIds: Set<string>;
}

/** A killed worker's lock is freed at once. The wait lets one that only lost its connection take the lock again. */
const MISSED_CALLS_WITHOUT_LOCK = 5;
/** A frozen worker, or one cut off by the network, still holds its lock. */
const MISSED_CALLS_WITH_LOCK = 40;

/** Shows that this worker is alive, by an advisory lock and a heartbeat. One that was given up on signs in again. */
export async function announcePresence(app: App): Promise<Presence> {
  const workerId = uuid();
  const poolIds = new Set<string>();
  const heartbeat = () => ({
    text: `insert into workers (id, pool_ids, plugins, heartbeat_at) values ($1, $2, $3, now())
           on conflict (id) do update set pool_ids = excluded.pool_ids, heartbeat_at = excluded.heartbeat_at`,
    values: [workerId, [...poolIds], JSON.stringify(installedPlugins(app.metrics))],
  });
  const session = await holdSession(app.databaseUrl, {
    async setUp(client) {
      // Shared, so that a connection of ours that Postgres has not yet seen die cannot keep this one waiting.
      await client.query("select pg_advisory_lock_shared(hashtextextended($1, 0))", [workerId]);
      await client.query(heartbeat());
    },
    pulse: (client) => client.query(heartbeat()),
  });
  return {
    workerId,
    poolIds,
    async stop() {
      await session.stop();
      await app.prisma.worker.deleteMany({ where: { id: workerId } }).catch(() => {});
    },
  };
}

/**
 * Gives a function that calls the roll, forgets the workers that have missed too many calls in a row, and returns how
 * many it forgot. Silence is counted in calls and not by the clock, so time in which nobody could have answered
 * (Postgres was away, the machine was asleep) is held against no one.
 */
export function rollCall({ prisma }: App): () => Promise<number> {
  let silences = new Map<string, { heartbeatAt: Date; missed: number }>();

  return async () => {
    const earlier = silences;
    // A call that fails starts every count afresh.
    silences = new Map();
    let forgotten = 0;
    for (const { id, heartbeatAt } of await prisma.worker.findMany()) {
      const last = earlier.get(id);
      const missed = last?.heartbeatAt.getTime() === heartbeatAt.getTime() ? last.missed + 1 : 0;
      silences.set(id, { heartbeatAt, missed });
      if (missed < MISSED_CALLS_WITHOUT_LOCK) continue;
      forgotten += await prisma.$executeRaw`
        delete from workers where id = ${id}::uuid and heartbeat_at = ${heartbeatAt}::timestamptz
          and (${missed >= MISSED_CALLS_WITH_LOCK} or pg_try_advisory_xact_lock(hashtextextended(${id}::text, 0)))`;
    }
    return forgotten;
  };
}

/** Frees the jobs that no living worker holds, which graphile-worker by itself would leave locked for four hours. */
export async function freeAbandonedJobs({ prisma }: App): Promise<void> {
  // A new pool may lock a job before its first heartbeat names it, so a fresh lock is left alone.
  await prisma.$executeRaw`
    select graphile_worker.force_unlock_workers(array_agg(distinct locked_by))
    from graphile_worker.jobs
    where locked_at < now() - interval '2.5 seconds' and locked_by not in (select unnest(pool_ids) from workers)
    having count(*) > 0`;
}
