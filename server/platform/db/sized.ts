import { bySize } from "../core/batch.ts";
import { LIMITS } from "../core/limits.ts";
import { type Db, Prisma } from "./client.ts";

/** Rows of a table, in batches for which some JSON columns can be read without taking much memory. */
export async function* inSizedBatches<Row extends { id: string }>(
  db: Db,
  table: "case_runs" | "test_cases",
  columns: readonly string[],
  rows: readonly Row[],
): AsyncGenerator<Row[]> {
  const sizes = rows.length > 1 && columns.length > 0 ? await sizesOf(db, table, columns, rows) : null;
  yield* bySize(rows, ({ id }) => sizes?.get(id) ?? 0, LIMITS.batchBytes);
}

/** The bytes of these columns as text, and not their size on disk, which compression can make a hundred times smaller. */
export function lengthSql(columns: readonly string[]): string {
  return columns.map((column) => `coalesce(octet_length(${column}::text), 0)`).join(" + ");
}

async function sizesOf(db: Db, table: string, columns: readonly string[], rows: readonly { id: string }[]) {
  const found = await db.$queryRaw<{ id: string; size: number }[]>`
    select id, ${Prisma.raw(lengthSql(columns))} as size from ${Prisma.raw(table)} where id = any(${rows.map(({ id }) => id)}::uuid[])`;
  return new Map(found.map(({ id, size }) => [id, size]));
}
