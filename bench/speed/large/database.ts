import type pg from "pg";
import { createLog } from "../../../server/platform/core/log.ts";
import { startEmbedded } from "../../../server/platform/db/embedded.ts";
import { createPool } from "../../../server/platform/db/pool.ts";

/** Lends `work` a connection to the embedded Postgres in `dataDir`. */
export async function withDatabase<T>(dataDir: string, work: (pool: pg.Pool) => Promise<T>): Promise<T> {
  const postgres = await startEmbedded(dataDir);
  const pool = createPool(postgres.url, 1, createLog("error"));
  try {
    return await work(pool);
  } finally {
    await pool.end();
    await postgres.stop();
  }
}

/** What the tables and their indexes take, without the room of rows that were replaced, which Postgres uses again. */
export function storedBytes(dataDir: string): Promise<number> {
  return withDatabase(dataDir, async (pool) => {
    const tables = "pg_tables where schemaname = 'public' and tablename <> 'test_cases'";
    for (const { tablename } of (await pool.query(`select tablename from ${tables}`)).rows) {
      await pool.query(`vacuum full "${tablename}"`);
    }
    const { rows } = await pool.query(`select sum(pg_total_relation_size(quote_ident(tablename))) from ${tables}`);
    return Number(rows[0].sum);
  });
}

/** Makes a finished run so many times as large, with copies of its case runs under other keys. */
export function multiplyRun(dataDir: string, runId: string, times: number): Promise<unknown> {
  return withDatabase(dataDir, (pool) =>
    pool.query(`
      create temporary table copies as
        select case_runs.*, copy from case_runs, generate_series(1, ${times - 1}) as copy where run_id = '${runId}';
      update copies set key = key || '-' || copy, test_case_id = null,
        id = overlay(id::text placing lpad(to_hex(copy), 2, '0') from 31)::uuid;
      alter table copies drop column copy;
      insert into case_runs select * from copies;
      update runs set total = total * ${times}, passed = passed * ${times} where id = '${runId}'`),
  );
}
