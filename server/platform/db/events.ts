import type { Logger } from "pino";
import type { Running } from "../core/running.ts";
import type { Db } from "./client.ts";
import { holdSession } from "./session.ts";

export const CHANNEL = "proofrun";

/**
 * What an event is about. An event carries nothing else: whoever hears it reads the present state from the database,
 * so events can be merged or repeated freely, and always fit in a `NOTIFY`.
 */
export type Topic =
  | "models:edited"
  | `${"run" | "run-ended" | "target" | "suite" | "author" | "lane" | "runner" | "calls" | "call" | "turns" | "unwritable"}:${string}`;

export interface Events extends Running {
  /** Calls `listener` after each event on `topic`, and after any gap in which one may have been missed. */
  on(topic: Topic, listener: (isAfterGap: boolean) => void): () => void;
}

/** Tells every process about a change. Inside a transaction, they hear of it when that commits. */
export async function announce(db: Db, topics: Topic[]): Promise<void> {
  await db.$executeRaw`select pg_notify(${CHANNEL}, topic) from unnest(${topics}::text[]) as topic`;
}

export async function listen(url: string, log: Logger): Promise<Events> {
  const listeners = new Map<string, Set<(isAfterGap: boolean) => void>>();
  const emit = (topic: string, isAfterGap = false) => {
    for (const listener of [...(listeners.get(topic) ?? [])]) listener(isAfterGap);
  };
  let lost = false;
  const session = await holdSession(url, {
    async setUp(client) {
      client.on("notification", ({ payload }) => emit(payload ?? ""));
      await client.query(`listen ${CHANNEL}`);
      for (const topic of [...listeners.keys()]) emit(topic, true);
      if (lost) log.info("The database is back");
      lost = false;
    },
    beforeReconnect() {
      if (!lost) log.warn("Lost the connection to the database, and will keep trying");
      lost = true;
    },
  });
  return {
    stop: session.stop,
    on(topic, listener) {
      const group = listeners.get(topic) ?? new Set();
      listeners.set(topic, group.add(listener));
      return () => {
        if (group.delete(listener) && group.size === 0) listeners.delete(topic);
      };
    },
  };
}
