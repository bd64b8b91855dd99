import pg from "pg";
import { repeat } from "../core/repeat.ts";
import type { Running } from "../core/running.ts";
import { configureSession } from "./pool.ts";

export interface SessionHooks {
  /** Runs on the first connection, whose failure is the caller's, and on each that replaces a lost one. */
  setUp(client: pg.Client): Promise<void>;
  /** Runs twice a second. */
  pulse?(client: pg.Client): Promise<unknown>;
  /** Runs before each attempt to replace a lost connection. */
  beforeReconnect?(): unknown;
}

const PULSE_MS = 500;

/** Keeps one connection open, for state that lives in a session: a `LISTEN`, an advisory lock. */
export async function holdSession(url: string, hooks: SessionHooks): Promise<Running> {
  const { setUp, pulse = (client) => client.query("select"), beforeReconnect } = hooks;
  let current: pg.Client | undefined;

  async function connect(): Promise<pg.Client> {
    current = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000, query_timeout: 30_000 });
    // A broken connection also fails the next pulse, which is where it is dealt with.
    current.on("error", () => {});
    await current.connect();
    await configureSession(current);
    await setUp(current);
    return current;
  }

  async function keepUp(): Promise<void> {
    if (!current) await beforeReconnect?.();
    await pulse(current ?? (await connect()));
  }

  function drop(): Promise<void> | undefined {
    const dropped = current;
    current = undefined;
    return dropped?.end();
  }

  await connect().catch(async (error) => {
    await drop();
    throw error;
  });
  const pulsing = repeat(PULSE_MS, keepUp, drop);
  return {
    async stop() {
      await pulsing.stop();
      await drop();
    },
  };
}
