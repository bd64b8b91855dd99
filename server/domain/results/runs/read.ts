import { sum } from "../../../engine/statistics/estimate.ts";
import { bySize } from "../../../platform/core/batch.ts";
import { notFound } from "../../../platform/core/errors.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { type Db, Prisma } from "../../../platform/db/client.ts";
import { inSizedBatches } from "../../../platform/db/sized.ts";
import type { Caller } from "../../workspaces/caller.ts";
import { blobSizes, blobValues } from "../blobs/blobs.ts";
import { type Column, columnsWith, outlined, type Part, type Parts, type StoredColumns } from "./parts.ts";

export type Reader = Pick<Caller, "db" | "workspaceId">;

/**
 * The one way to read the cases, answers and scores of case runs, which must be the reader's. It gives the rows back
 * in their order with those parts added, in batches of a few MiB, and leaves out any that has been deleted.
 *
 *     for await (const batch of readCaseRuns(caller, rows, ["content.input", "answer.output", "scores"])) ...
 */
export async function* readCaseRuns<Row extends { id: string }, P extends Part>(
  { db, workspaceId }: Reader,
  rows: readonly Row[],
  parts: readonly P[],
): AsyncGenerator<(Row & Parts<P>)[]> {
  const columns = columnsWith(parts);
  for await (const some of inSizedBatches(db, "case_runs", columns, rows)) {
    const stored = await storedColumns(db, some, columns);
    const outlines = some.flatMap((row) => {
      const found = stored.get(row.id);
      return found ? { row, ...outlined(found, parts) } : [];
    });
    const sizes = await blobSizes(db, workspaceId, allHashes(outlines));
    const sizeOf = ({ hashes }: { hashes: string[] }) => sum(hashes, (hash) => sizes.get(hash) ?? 0);
    for (const batch of drained([...bySize(outlines.splice(0), sizeOf, LIMITS.batchBytes)])) {
      const blobs = await blobValues(db, workspaceId, allHashes(batch));
      yield batch.flatMap(({ row, complete }) => {
        const whole = complete(blobs);
        return whole ? { ...row, ...whole } : [];
      });
    }
  }
}

/** `readCaseRuns` for one. */
export async function readCaseRun<Row extends { id: string }, P extends Part>(
  reader: Reader,
  row: Row,
  parts: readonly P[],
): Promise<Row & Parts<P>> {
  for await (const [read] of readCaseRuns(reader, [row], parts)) if (read) return read;
  throw notFound("case run");
}

/** As text, since the client would otherwise copy each value several times. */
export async function storedColumns(
  db: Db,
  rows: { id: string }[],
  columns: readonly Column[],
): Promise<Map<string, StoredColumns>> {
  const selected = Prisma.raw(["id", ...columns.map((column) => `${column}::text`)].join(", "));
  const found = await db.$queryRaw<({ id: string } & Record<Column, string | null>)[]>`
    select ${selected} from case_runs where id = any(${rows.map(({ id }) => id)}::uuid[])`;
  return new Map(
    found.map((row) => [row.id, Object.fromEntries(columns.map((name) => [name, JSON.parse(row[name] ?? "null")]))]),
  );
}

function allHashes(outlines: { hashes: string[] }[]): string[] {
  return outlines.flatMap(({ hashes }) => hashes);
}

/** Lets go of each item as it is taken. An outline holds on to the blobs that were filled into it. */
function* drained<T>(items: T[]): Generator<T> {
  for (let item = items.shift(); item !== undefined; item = items.shift()) yield item;
}
