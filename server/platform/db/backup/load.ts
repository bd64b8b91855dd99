import { pipeline } from "node:stream/promises";
import type pg from "pg";
import copy from "pg-copy-streams";
import { migrateTo } from "../migrate.ts";
import { liftTimeouts, listTables, quoted } from "./catalog.ts";
import type { BackupReader } from "./format.ts";

export interface Loaded {
  rows: number;
  /** Tables that shared the backed-up database, and that no migration makes. */
  foreignTables: string[];
}

/**
 * Makes the tables as they were when the backup was taken, fills them, and migrates from there, so a backup needs no
 * upgrading of its own. The caller holds the transaction. None of it takes more rights than owning the database.
 */
export async function loadSections(client: pg.ClientBase, backup: BackupReader, signal?: AbortSignal): Promise<Loaded> {
  async function fill(target: string): Promise<number> {
    const sink = client.query(copy.from(`copy ${target} from stdin`));
    await pipeline(backup.rows(), sink, { signal });
    return sink.rowCount;
  }

  await liftTimeouts(client);
  const tables = await makeTables(client, backup.header.schemaVersion);
  const resumeRules = await suspendRules(client, tables);
  // A migration may have put rows in, which the backup has too.
  await client.query(`truncate ${quoted(client, tables)}`);
  const loaded: Loaded = { rows: 0, foreignTables: [] };
  for (let heading = await backup.nextHeading(); heading; heading = await backup.nextHeading()) {
    if (heading.section === "sequences") {
      await client.query("create temp table restored_sequences (name text, value bigint) on commit drop");
      await fill("restored_sequences");
    } else if (heading.section === "jobs") {
      await client.query(`create temp table restored_jobs
        (task text, payload json, run_at timestamptz, attempts int, key text, priority int, flags text[]) on commit drop`);
      await fill("restored_jobs");
    } else if (tables.includes(heading.name)) {
      loaded.rows += await fill(`${quoted(client, [heading.name])} (${quoted(client, heading.columns)})`);
    } else {
      loaded.foreignTables.push(heading.name);
      for await (const _ of backup.rows());
    }
  }
  await client.query(`
    select setval(sequence.oid, value) from restored_sequences
    join pg_class as sequence on sequence.oid = to_regclass(quote_ident(name)) and sequence.xmin = pg_current_xact_id()::xid`);
  await client.query(`
    select count(graphile_worker.add_job(
      task, payload, run_at => run_at, max_attempts => attempts, job_key => key, priority => priority, flags => flags))
    from restored_jobs`);
  await client.query(`analyze ${quoted(client, tables)}`);
  await resumeRules();
  await migrateTo(client, "max");
  return loaded;
}

/** Gives the names of those that it made, which leaves out any that another application has in the database. */
async function makeTables(client: pg.ClientBase, version: number): Promise<string[]> {
  const names = async () => (await listTables(client)).map(({ name }) => name);
  const before = await names();
  await migrateTo(client, version);
  return (await names()).filter((name) => !before.includes(name));
}

/** Tables refer to each other in circles, so no order of filling them would do. Resuming checks every reference. */
async function suspendRules(client: pg.ClientBase, tables: string[]): Promise<() => Promise<unknown>> {
  const { rows } = await client.query<{ suspend: string; resume: string }>(
    `with restored as (select quote_ident(name)::regclass as id from unnest($1::text[]) as name)
     select format('alter table %s drop constraint %I', id, conname) as suspend,
       format('alter table %s add constraint %I %s', id, conname, pg_get_constraintdef(oid)) as resume
     from restored join pg_constraint on conrelid = id and contype = 'f'
     union all
     select format('alter table %s disable trigger user', id), format('alter table %s enable trigger user', id) from restored`,
    [tables],
  );
  await client.query(rows.map(({ suspend }) => suspend).join(";"));
  return () => client.query(rows.map(({ resume }) => resume).join(";"));
}
