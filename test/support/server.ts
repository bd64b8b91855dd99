import { afterAll } from "vitest";
import { scaledRetries } from "../../server/engine/providers/retries.ts";
import { createLog } from "../../server/platform/core/log.ts";
import { readSettings } from "../../server/platform/core/settings.ts";
import { start } from "../../server/start.ts";
import { apiAt } from "./api.ts";
import { createMigratedDatabase } from "./database.ts";

export const TEST_SETTINGS = {
  PORT: "0",
  PROOFRUN_ADMIN_TOKEN: "admin-token-of-the-tests",
  PROOFRUN_SECRET_KEY: "the secret key that the tests use",
  PROOFRUN_SHUTDOWN_GRACE_S: "0",
  PROOFRUN_LOG_LEVEL: process.env.PROOFRUN_LOG_LEVEL ?? "error",
};

export type TestServer = Awaited<ReturnType<typeof startServer>>;

/** A server in this process, on a database of its own unless `settings` has a `DATABASE_URL`. */
export async function startServer(
  settings: Record<string, string> = {},
  { api = true, worker = true, aheadMs = 0, clock = Date.now } = {},
) {
  const database = settings.DATABASE_URL ? undefined : await createMigratedDatabase();
  const variables = { ...TEST_SETTINGS, DATABASE_URL: database?.url, ...settings };
  const now = () => new Date(clock() + aheadMs);
  const log = createLog(variables.PROOFRUN_LOG_LEVEL);
  const started = await start(readSettings(variables), log, { api, worker, now, retries: scaledRetries(0.002) });
  const admin = apiAt(started.url, started.adminToken);

  return {
    url: started.url,
    app: started.app,
    /** What another process needs to join this one. */
    settings: { ...variables, DATABASE_URL: started.app.databaseUrl },
    admin,
    /** A new workspace, which keeps a test apart from the others on this server. */
    async workspace() {
      const { createWorkspace } = await admin.graphql(
        'mutation { createWorkspace(input: { name: "Test" }) { token } }',
      );
      return apiAt(started.url, createWorkspace.token);
    },
    /** Moves this server's clock on. */
    travel({ days = 0, minutes = 0 }) {
      aheadMs += (days * 1440 + minutes) * 60_000;
    },
    async stop() {
      await started.stop();
      await database?.drop();
    },
  };
}

/** One server for a whole test file. Await it at the top of the file. */
export async function serverForFile(...args: Parameters<typeof startServer>) {
  const server = await startServer(...args);
  afterAll(server.stop);
  return server;
}
