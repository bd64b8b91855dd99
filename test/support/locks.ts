import pg from "pg";
import { onTestFinished } from "vitest";
import type { Api } from "./api.ts";
import type { TestServer } from "./server.ts";

/** Holds a workspace's lock as a long import in another process would, until `release` or the end of the test. */
export async function holdWorkspaceLock({ app }: TestServer, api: Api) {
  const { viewer } = await api.graphql("{ viewer { workspace { id } } }");
  const client = new pg.Client(app.databaseUrl).on("error", () => {});
  await client.connect();
  await client.query("select pg_advisory_lock(hashtextextended($1, 0))", [viewer.workspace.id]);
  const release = () => client.end();
  onTestFinished(release);
  const blocked = "select from pg_stat_activity where pg_backend_pid() = any(pg_blocking_pids(pid))";
  /** How many connections wait for it. */
  const waiting = async () => (await client.query(blocked)).rowCount;
  return { release, waiting };
}
