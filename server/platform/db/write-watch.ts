import type pg from "pg";
import type { Logger } from "pino";
import { CHANNEL, type Events } from "./events.ts";

/** Notices a database that answers and cannot write, which from outside looks healthy while every run stands still. */
export interface WriteWatch {
  /** Watches one more pool. */
  watch(pool: pg.Pool): void;
  /** Why the database has just refused a write of any process, in a sentence. Null if it has not. */
  trouble(): string | null;
}

/** By SQLSTATE. Hosted databases turn read-only when their disk is nearly full. */
const TROUBLES = new Map([
  ["53100", "The database's disk is full. Runs go on once it has room."],
  ["25006", "The database is read-only. Runs go on once it takes writes."],
]);

/** A worker tries its writes again several times a second, so this much silence means that the trouble is over. */
const REMEMBERED_MS = 3000;
const TELL_EVERY_MS = 1000;
const LOG_EVERY_MS = 60_000;

export function watchWrites(pool: pg.Pool, events: Events, log: Logger): WriteWatch {
  const watched = new WeakSet<pg.PoolClient>();
  let latest = { message: "", at: Number.NEGATIVE_INFINITY };
  let [toldAt, loggedAt] = [latest.at, latest.at];

  function note(code: string, message: string): void {
    latest = { message, at: performance.now() };
    if (latest.at - loggedAt < LOG_EVERY_MS) return;
    loggedAt = latest.at;
    log.error({ code }, message);
  }

  function onError({ code = "" }: pg.DatabaseError): void {
    const message = TROUBLES.get(code);
    if (!message) return;
    note(code, message);
    if (latest.at - toldAt < TELL_EVERY_MS) return;
    toldAt = latest.at;
    pool.query("select pg_notify($1, $2)", [CHANNEL, `unwritable:${code}`]).catch(() => {});
  }

  /** Listens to the connections themselves, since the writers that meet this trouble wait it out in silence. */
  function watch(each: pg.Pool): void {
    each.on("acquire", (client) => {
      if (!watched.has(client)) client.connection.on("errorMessage", onError);
      watched.add(client);
    });
  }

  for (const [code, message] of TROUBLES) {
    events.on(`unwritable:${code}`, (isAfterGap) => isAfterGap || note(code, message));
  }
  watch(pool);
  return { watch, trouble: () => (performance.now() - latest.at < REMEMBERED_MS ? latest.message : null) };
}
