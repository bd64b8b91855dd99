import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { Logger } from "pino";
import { keptSecret } from "../core/data-dir.ts";
import { messageOf, SetupError } from "../core/errors.ts";
import type { Running } from "../core/running.ts";
import { type Cluster, openCluster } from "./cluster.ts";
import { choosePort, runningPort, startServer, stopServer, urlOf } from "./postmaster.ts";
import { isOutage } from "./retry.ts";
import { holdSession } from "./session.ts";

export interface EmbeddedPostgres extends Running {
  url: string;
}

export interface EmbeddedOptions {
  /** Refuse to share the data directory with another process that has asked for this too, as two servers would. */
  asServer?: boolean;
  /** Postgres settings, as `name=value`. */
  flags?: string[];
  log?: Logger;
}

const USERS = "hashtextextended('proofrun embedded users', 0)";
const SERVER = "hashtextextended('proofrun embedded server', 0)";
const PAUSE_MS = 250;
/** How long to wait for a Postgres that is recovering from a crash, or that another process is stopping. */
const OUTAGE_MS = 120_000;
/** How long to keep trying to start it, which fails while another process does so or a killed one is still exiting. */
const CONTENTION_MS = 12_000;

/**
 * Starts the Postgres in `dataDir`, making it first if need be, or joins the one that is running there, which a killed
 * process may have left. Any of its users starts it again if it dies, and the last to leave stops it. Each holds a lock
 * in the database, so none can be stale.
 */
export async function startEmbedded(dataDir: string, options: EmbeddedOptions = {}): Promise<EmbeddedPostgres> {
  const password = keptSecret(dataDir, "postgres-password");
  const cluster = await openCluster(path.resolve(dataDir), password).catch((error) => {
    if (error instanceof SetupError) throw error;
    throw new SetupError(`Cannot set up Postgres in ${dataDir} (${messageOf(error)}). Check PROOFRUN_DATA_DIR.`);
  });
  const startedAt = performance.now();
  while (true) {
    try {
      const port =
        (await runningPort(cluster)) ?? (await startServer(cluster, await choosePort(cluster), options.flags ?? []));
      return await join(cluster, port, options);
    } catch (error) {
      if (error instanceof SetupError) throw error;
      if (performance.now() - startedAt > (isOutage(error) ? OUTAGE_MS : CONTENTION_MS)) {
        throw new SetupError(startFailure(cluster, error));
      }
      await sleep(PAUSE_MS);
    }
  }
}

async function join(cluster: Cluster, port: number, options: EmbeddedOptions): Promise<EmbeddedPostgres> {
  const url = urlOf(cluster, port);
  const granted = async (client: pg.Client, lock: string): Promise<boolean> =>
    (await client.query(`select pg_try_advisory_lock(${lock}) as granted`)).rows[0].granted;
  const membership = await holdSession(url, {
    async setUp(client) {
      await client.query(`select pg_advisory_lock_shared(${USERS})`);
      if (!options.asServer || (await granted(client, SERVER))) return;
      throw new SetupError(
        `Another Proofrun server is using the data directory ${path.dirname(cluster.home)}. Stop it, or set PROOFRUN_DATA_DIR to another folder.`,
      );
    },
    beforeReconnect: () => revive(cluster, port, options),
  });
  return {
    url,
    async stop() {
      await membership.stop();
      const client = new pg.Client(url).on("error", () => {});
      try {
        await client.connect();
        if (await granted(client, USERS)) await stopServer(cluster);
      } catch (error) {
        if (!isOutage(error)) throw error;
      } finally {
        await client.end();
      }
    },
  };
}

/** Starts a Postgres that has died, on the port where this process's connections expect it. */
async function revive(cluster: Cluster, port: number, { flags = [], log }: EmbeddedOptions): Promise<void> {
  try {
    const running = await runningPort(cluster);
    if (running === undefined) {
      await startServer(cluster, port, flags);
      log?.warn("The embedded Postgres had stopped, and was started again");
    } else if (running !== port) {
      log?.error("The embedded Postgres has moved to another port. Restart this process.");
    }
  } catch (error) {
    log?.warn(startFailure(cluster, error));
  }
}

function startFailure({ home }: Cluster, error: unknown): string {
  return `The embedded Postgres did not start (${messageOf(error)}). Its log is ${path.join(home, "log")}.`;
}
