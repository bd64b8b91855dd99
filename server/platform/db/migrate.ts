import path from "node:path";
import { Logger, runMigrations } from "graphile-worker";
import type pg from "pg";
import Postgrator from "postgrator";
import { SetupError } from "../core/errors.ts";
import { PACKAGE_ROOT } from "../core/package.ts";

export const MIGRATIONS_DIR: string = path.join(PACKAGE_ROOT, "prisma", "migrations");
export const MIGRATIONS_TABLE = "schema_migrations";

/** Brings the schema and the queue's tables up to date. Processes that start together take turns. */
export async function migrate(pool: pg.Pool): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query("select pg_advisory_lock(hashtextextended('proofrun migrations', 0))");
    const postgrator = new Postgrator({
      driver: "pg",
      schemaTable: MIGRATIONS_TABLE,
      newline: "LF",
      migrationPattern: `${MIGRATIONS_DIR.replaceAll(path.sep, "/")}/*.sql`,
      execQuery: (sql) => client.query(sql),
    });
    await client.query("begin");
    if ((await postgrator.getDatabaseVersion()) > Math.max(0, await postgrator.getMaxVersion())) {
      throw new SetupError("This database was written by a newer release of Proofrun. Upgrade Proofrun to open it.");
    }
    await postgrator.migrate();
    await client.query("commit");
    await runMigrations({ pgPool: pool, logger: new Logger(() => () => {}) });
  } finally {
    // Closing the connection frees the lock, and rolls back a migration that failed.
    client.release(true);
  }
}
