import type pg from "pg";
import { MIGRATIONS_TABLE } from "../migrate.ts";

export interface Table {
  name: string;
  columns: string[];
}

/** Every table that holds data, by Postgres's own account, so that no list has to be kept up. */
export async function listTables(client: pg.ClientBase): Promise<Table[]> {
  const { rows } = await client.query<Table>(
    `select relname as name, array(
       select attname::text from pg_attribute
       where attrelid = class.oid and attnum > 0 and not attisdropped and attgenerated = '' order by attnum) as columns
     from pg_class as class
     where relnamespace = 'public'::regnamespace and relkind = 'r' and relname <> $1
       and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = class.oid and deptype = 'e')
     order by relname`,
    [MIGRATIONS_TABLE],
  );
  return rows;
}

export function quoted(client: pg.ClientBase, names: string[]): string {
  return names.map((name) => client.escapeIdentifier(name)).join(", ");
}

/** A copy waits for the disk, and takes as long as it takes. */
export async function liftTimeouts(client: pg.ClientBase): Promise<void> {
  await client.query(
    "set statement_timeout = 0; set idle_in_transaction_session_timeout = 0; set tcp_user_timeout = 0",
  );
}
