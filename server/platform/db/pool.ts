import pg from "pg";
import type { Logger } from "pino";

export function createPool(url: string, size: number, log: Logger): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    max: size,
    application_name: "proofrun",
    // Notices a database that vanished without closing its connections, which by default takes two hours.
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    connectionTimeoutMillis: 60_000,
    // A frozen process must not hold its row locks for ever.
    idle_in_transaction_session_timeout: 30_000,
    // Nor while a reply waits for it to read. Prisma's adapter assumes UTC. Compiling a query takes longer than any of
    // ours runs.
    options: "-c tcp_user_timeout=30000 -c timezone=UTC -c jit=off",
  });
  pool.on("error", (error) => log.debug({ err: error }, "An idle database connection was lost"));
  // A connection that breaks while it is checked out fails its query. Without a listener it would end the process too.
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}
