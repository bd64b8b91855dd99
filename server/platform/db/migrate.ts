import path from "node:path";
import { Logger, runMigrations } from "graphile-worker";
import type pg from "pg";
import Postgrator from "postgrator";
import { messageOf, SetupError } from "../core/errors.ts";
import { PACKAGE_ROOT } from "../core/package.ts";

export const MIGRATIONS_DIR: string = path.join(PACKAGE_ROOT, "prisma", "migrations");
export const MIGRATIONS_TABLE = "schema_migrations";

const OWN_DATABASE = "Give Proofrun a database of its own.";
/** By SQLSTATE: no privilege, a table or a type that exists, and a read-only server. */
const ADVICE: Record<string, string> = {
  "42501": "The user of DATABASE_URL must be able to create tables and schemas. Make it the database's owner.",
  "42P07": OWN_DATABASE,
  "42710": OWN_DATABASE,
  "25006": "DATABASE_URL must lead to the primary, not to a replica.",
};

/** Brings the schema and the queue's tables up to date. */
export function migrate(pool: pg.Pool): Promise<void> {
  return withMigrationLock(pool, async (client) => {
    await client.query("begin");
    if ((await schemaVersion(client)) > (await latestVersion(client))) {
      throw new SetupError("This database was written by a newer release of Proofrun. Upgrade Proofrun to open it.");
    }
    await migrateTo(client, "max");
    await client.query("commit");
    await migrateQueue(pool);
  });
}

/** Lends a connection to a database that is fit to hold the schema. Processes that start together take turns. */
export async function withMigrationLock<T>(pool: pg.Pool, work: (client: pg.PoolClient) => Promise<T>): Promise<T> {
  const client = await pool.connect();
  try {
    await client.query("set statement_timeout = 0");
    await requireUtf8(client);
    await client.query("select pg_advisory_lock(hashtextextended('proofrun migrations', 0))");
    return await work(client);
  } catch (error) {
    const advice = ADVICE[Object(error).code];
    throw advice ? new SetupError(`Cannot set up the database (${messageOf(error)}). ${advice}`) : error;
  } finally {
    // Closing the connection frees the lock, and rolls back a migration that failed.
    client.release(true);
  }
}

/** The last migration that the database has had, or 0 if Proofrun has never used it. */
export async function schemaVersion(client: pg.ClientBase): Promise<number> {
  const { rows } = await client.query("select attname from pg_attribute where attrelid = to_regclass($1)", [
    MIGRATIONS_TABLE,
  ]);
  if (rows.length > 0 && !rows.some(({ attname }) => attname === "md5")) {
    throw new SetupError(`The table public.${MIGRATIONS_TABLE} belongs to another application. ${OWN_DATABASE}`);
  }
  return migrator(client).getDatabaseVersion();
}

export function latestVersion(client: pg.ClientBase): Promise<number> {
  return migrator(client).getMaxVersion();
}

export async function migrateTo(client: pg.ClientBase, version: number | "max"): Promise<void> {
  await migrator(client).migrate(String(version));
}

export function migrateQueue(pool: pg.Pool): Promise<void> {
  return runMigrations({ pgPool: pool, logger: new Logger(() => () => {}) });
}

function migrator(client: pg.ClientBase): Postgrator {
  return new Postgrator({
    driver: "pg",
    schemaTable: MIGRATIONS_TABLE,
    // Or it takes a table of that name in any schema for its own, and Supabase has several.
    currentSchema: "public",
    newline: "LF",
    migrationPattern: `${MIGRATIONS_DIR.replaceAll(path.sep, "/")}/*.sql`,
    execQuery: (sql) => client.query(sql),
  });
}

async function requireUtf8(client: pg.ClientBase): Promise<void> {
  const [{ server_encoding: encoding }] = (await client.query("show server_encoding")).rows;
  if (encoding === "UTF8") return;
  throw new SetupError(
    `The database's encoding is ${encoding}, which cannot hold all that a model may say. Make one with "create database NAME template template0 encoding 'UTF8'". "proofrun backup" and "restore" move any data into it.`,
  );
}
