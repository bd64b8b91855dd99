import type pg from "pg";
import type { Logger } from "pino";
import { SetupError } from "../core/errors.ts";
import { type Running, startInOrder } from "../core/running.ts";
import type { Settings } from "../core/settings.ts";
import { connectionAdvice } from "./connection-advice.ts";
import { type EmbeddedOptions, startEmbedded } from "./embedded.ts";
import { createPool } from "./pool.ts";

export interface Database extends Running {
  url: string;
  pool: pg.Pool;
}

const POOL_SIZE = 10;

/** Reaches the database of `DATABASE_URL`, or else starts or joins the embedded one. It changes nothing in it. */
export function openDatabase(settings: Settings, log: Logger, options: EmbeddedOptions = {}): Promise<Database> {
  return startInOrder(async (atStop) => {
    let url = settings.databaseUrl;
    if (!url) {
      const embedded = await startEmbedded(settings.dataDir, { asServer: options.asServer, log });
      atStop(embedded.stop);
      url = embedded.url;
    }
    const pool = createPool(url, POOL_SIZE, log);
    atStop(() => pool.end());
    const isShared = await sharesSessions(pool).catch((error) => {
      throw new SetupError(connectionAdvice(error));
    });
    if (isShared) {
      throw new SetupError(
        "DATABASE_URL leads to a pooler in transaction mode, which loses Proofrun's locks and notifications. Connect directly, or in session mode (on Supabase, port 5432 and not 6543).",
      );
    }
    return { url, pool };
  });
}

/** Two open connections can have one server process only if a pooler lends it to them in turn. */
async function sharesSessions(pool: pg.Pool): Promise<boolean> {
  const clients: pg.PoolClient[] = [];
  try {
    while (clients.length < 2) clients.push(await pool.connect());
    const pids = new Set<number>();
    for (const client of clients) pids.add((await client.query("select pg_backend_pid() as pid")).rows[0].pid);
    return pids.size === 1;
  } finally {
    for (const client of clients) client.release();
  }
}
