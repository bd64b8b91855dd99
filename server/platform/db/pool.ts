import pg from "pg";
import type { Logger } from "pino";

/** Set by a statement: a pooler refuses them as startup parameters, and `?options=` in the URL would replace those. */
const SESSION_SETTINGS = [
  // Prisma's adapter assumes these.
  "timezone = 'UTC'",
  "datestyle = 'ISO'",
  "search_path = public",
  // A frozen process must not hold its row locks for ever, nor while a reply waits for it to read.
  "idle_in_transaction_session_timeout = '30s'",
  "tcp_user_timeout = '30s'",
  // Compiling a query takes longer than any of ours runs.
  "jit = off",
];

export function configureSession(client: pg.ClientBase): Promise<unknown> {
  return client.query(SESSION_SETTINGS.map((setting) => `set ${setting};`).join(" "));
}

export function createPool(url: string, size: number, log: Logger): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    max: size,
    application_name: "proofrun",
    // Notices a database that vanished without closing its connections, which by default takes two hours.
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    connectionTimeoutMillis: 60_000,
    onConnect: configureSession,
  });
  pool.on("error", (error) => log.debug({ err: error }, "An idle database connection was lost"));
  // A connection that breaks while it is checked out fails its query. Without a listener it would end the process too.
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}
