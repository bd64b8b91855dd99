import type pg from "pg";
import copy from "pg-copy-streams";
import { liftTimeouts, listTables, quoted } from "./catalog.ts";
import { END_OF_ROWS, type Heading, lineOf } from "./format.ts";

const SEQUENCES =
  "select sequencename, last_value from pg_sequences where schemaname = 'public' and last_value is not null";

/** The queue's tables are graphile-worker's to change, so a job is kept as the arguments that add it again. */
const JOBS = `
  select task_identifier, payload, job.run_at, job.max_attempts, job.key, job.priority,
    array(select jsonb_object_keys(job.flags))
  from graphile_worker.jobs as job join graphile_worker._private_jobs using (id)
  where job.attempts < job.max_attempts or job.locked_at is not null order by id`;

/** All sections of a backup, as the database was at one moment. Nothing but a migration has to wait for it. */
export async function* dumpSections(client: pg.ClientBase): AsyncGenerator<Buffer | string> {
  async function* section(heading: Heading, source: string): AsyncGenerator<Buffer | string> {
    yield lineOf(heading);
    yield* client.query(copy.to(`copy ${source} to stdout`));
    yield END_OF_ROWS;
  }

  await liftTimeouts(client);
  // A policy then makes the copy fail, where it would have hidden rows.
  await client.query("set row_security = off; set extra_float_digits = 3; set intervalstyle = postgres");
  const tables = await listTables(client);
  await client.query(
    `lock ${quoted(
      client,
      tables.map(({ name }) => name),
    )} in access share mode`,
  );
  for (const { name, columns } of tables) {
    yield* section({ section: "table", name, columns }, `${quoted(client, [name])} (${quoted(client, columns)})`);
  }
  yield* section({ section: "sequences" }, `(${SEQUENCES})`);
  yield* section({ section: "jobs" }, `(${JOBS})`);
  yield lineOf({ section: "end" });
}
