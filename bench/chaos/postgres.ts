import fs from "node:fs";
import path from "node:path";
import pg from "pg";
import { keptSecret } from "../../server/platform/core/data-dir.ts";
import { openCluster } from "../../server/platform/db/cluster.ts";
import { choosePort, runningPort, startServer, urlOf } from "../../server/platform/db/postmaster.ts";
import { retrying } from "../../server/platform/db/retry.ts";

/** The Postgres in a scenario's own data directory, as its administrator sees it. */
export interface Postgres {
  url: string;
  /** Sits out an outage. */
  query<Row>(text: string, values?: unknown[]): Promise<Row[]>;
  start(): Promise<unknown>;
  /** `immediate` is a crash, and has to be recovered from. */
  stop(mode: "fast" | "immediate"): Promise<void>;
  kill(): void;
  /** Stops it if it runs, and leaves nothing open. */
  close(): Promise<void>;
}

/** Starts the cluster. Proofrun can then be given its URL, or its data directory to take over as its embedded one. */
export async function startPostgres(dataDir: string): Promise<Postgres> {
  const cluster = await openCluster(dataDir, keptSecret(dataDir, "postgres-password"));
  const port = await startServer(cluster, await choosePort(cluster), []);
  const url = urlOf(cluster, port);
  const pool = new pg.Pool({ connectionString: url, max: 1, application_name: "chaos" }).on("error", () => {});
  const stop = async (mode: string) => void (await cluster.run("pg_ctl", "stop", "-m", mode, "-D", cluster.data));
  const pid = () => Number.parseInt(fs.readFileSync(path.join(cluster.data, "postmaster.pid"), "utf8"), 10);

  return {
    url,
    async query(text, values) {
      const deadline = Date.now() + 120_000;
      const ask = () => pool.query(text, values);
      return (await retrying(ask, () => Date.now() < deadline)).rows;
    },
    start: () => startServer(cluster, port, []),
    stop,
    kill: () => void process.kill(pid(), "SIGKILL"),
    async close() {
      await pool.end();
      if (await runningPort(cluster)) await stop("immediate");
    },
  };
}
