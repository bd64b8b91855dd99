import { randomUUID } from "node:crypto";
import { z } from "zod";
import { SetupError } from "../../platform/core/errors.ts";
import { httpUrl } from "../../platform/core/input.ts";
import { createLog } from "../../platform/core/log.ts";
import { startInOrder } from "../../platform/core/running.ts";
import { readSettings, readVariables } from "../../platform/core/settings.ts";
import { tuneV8 } from "../../platform/core/v8.ts";
import { openDatabase } from "../../platform/db/open.ts";
import { type Client, createClient } from "./client.ts";

const remote = z.object({
  PROOFRUN_URL: httpUrl,
  PROOFRUN_TOKEN: z.string("Required with PROOFRUN_URL. `proofrun serve` prints one.").trim(),
});

interface Needs {
  worker: boolean;
  /** Besides those of `PROOFRUN_PLUGINS`. */
  plugins?: string[];
  /** Whether a file's run or a pairwise judging on the command's own server is to be cancelled if the command is killed. */
  ownsRuns?: boolean;
}

/**
 * Lends `work` the server at `PROOFRUN_URL`. Without that setting it starts one of its own for as long as it takes, on a
 * free loopback port and on the database that `proofrun serve` would use, whether or not that is running.
 */
export async function withServer<T>(needs: Needs, work: (client: Client) => Promise<T>): Promise<T> {
  const { worker, plugins = [], ownsRuns } = needs;
  if (process.env.PROOFRUN_URL) {
    if (plugins.length > 0) {
      throw new SetupError(
        "--plugin cannot reach the server at PROOFRUN_URL. Add it to that server's PROOFRUN_PLUGINS.",
      );
    }
    const { PROOFRUN_URL, PROOFRUN_TOKEN } = readVariables(remote, process.env);
    return work(createClient(PROOFRUN_URL.replace(/\/(graphql)?\/?$/, ""), PROOFRUN_TOKEN));
  }
  const settings = readSettings({ PROOFRUN_LOG_LEVEL: "error", ...process.env, PORT: "0" });
  const own = { ...settings, host: "127.0.0.1", plugins: [...settings.plugins, ...plugins] };
  const log = createLog(settings.logLevel);
  const server = await startInOrder(async (atStop) => {
    // Postgres starts while the server's code is loading.
    const opening = openDatabase(settings, log);
    const loading = import("../../start.ts");
    const database = await opening;
    atStop(database.stop);
    const commandId = ownsRuns ? randomUUID() : undefined;
    const { start } = await loading;
    tuneV8();
    const started = await start(own, log, { api: true, worker, commandId, database });
    atStop(started.stop);
    return started;
  });
  try {
    return await work(createClient(server.url, process.env.PROOFRUN_TOKEN || server.adminToken));
  } finally {
    await server.stop();
  }
}
