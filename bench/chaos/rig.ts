import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { startInOrder } from "../../server/platform/core/running.ts";
import { type Api, apiAt } from "../../test/support/api.ts";
import { keepLedger } from "./ledger.ts";
import { type Postgres, startPostgres } from "./postgres.ts";
import { type Proofrun, spawnProofrun } from "./process.ts";

/** A deployment of its own for one scenario. It only ever signals what it started. */
export interface Rig {
  api: Api;
  postgres: Postgres;
  /** The first server. */
  server: Proofrun;
  /** Starts a server on the same port, once the one before has gone. */
  spawnServer(): Proofrun;
  spawnWorker(): Proofrun;
  /** Starts a command that is a client of the server, with these variables besides. */
  spawnCommand(args: string[], variables: Record<string, string>): Proofrun;
  atStop(stop: () => Promise<unknown>): void;
}

export interface RigOptions {
  /** An external Postgres is one that Proofrun cannot start by itself. */
  database: "embedded" | "external";
  serverFlags?: string[];
  settings?: Record<string, string>;
}

const TOKEN = "token-of-the-chaos-check";

/** Lends `work` a rig. It also fails if any process logged an error, or exited without being asked to. */
export async function withRig<T>(options: RigOptions, work: (rig: Rig) => Promise<T>): Promise<T> {
  const { database, serverFlags = [] } = options;
  const processes: Proofrun[] = [];
  const troubles = () => processes.flatMap((each) => each.trouble() ?? []);

  const rig = await startInOrder<Rig>(async (atStop) => {
    const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), "proofrun-chaos-"));
    atStop(() => fs.promises.rm(dataDir, { recursive: true, force: true }));
    const postgres = await startPostgres(dataDir);
    atStop(postgres.close);
    atStop(() => Promise.all(processes.map((each) => each.end("SIGKILL"))));

    const settings = {
      PORT: "0",
      PROOFRUN_DATA_DIR: dataDir,
      PROOFRUN_ADMIN_TOKEN: TOKEN,
      DATABASE_URL: database === "external" ? postgres.url : "",
      ...options.settings,
    };
    function spawn(args: string[], variables: Record<string, string> = settings): Proofrun {
      const spawned = spawnProofrun(args, variables);
      processes.push(spawned);
      return spawned;
    }
    const spawnServer = () => spawn(["serve", ...serverFlags]);
    const server = spawnServer();
    const url = await server.listening();
    settings.PORT = new URL(url).port;
    await keepLedger(postgres);
    return {
      api: apiAt(url, TOKEN),
      postgres,
      server,
      spawnServer,
      spawnWorker: () => spawn(["worker"]),
      spawnCommand: (args, variables) => spawn(args, { ...variables, PROOFRUN_URL: url, PROOFRUN_TOKEN: TOKEN }),
      atStop,
    };
  });

  const interrupt = () => rig.stop().finally(() => process.exit(130));
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  try {
    return await work(rig).finally(() => assert.deepEqual(troubles(), []));
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    await rig.stop();
  }
}
