import { createHash } from "node:crypto";
import { storableJson } from "../../../platform/core/json.ts";
import { type Db, Prisma } from "../../../platform/db/client.ts";

/**
 * An object of a case run as it is stored: a case, an answer, an entry of a transcript or a score. Its long fields are
 * missing, and `blobs` has their hashes by name. A workspace stores each such value once, however many runs use it.
 */
export interface Outline {
  blobs?: Record<string, string>;
}

/** Values by their hashes. */
export type NewBlobs = Record<string, unknown>;

/** A shorter value stays where it is, since referring to it would take about as much room. */
export const SHORTEST_BLOB = 512;

/** Moves those of these fields that are long into `blobs`. */
export function outlineOf<T extends object>(whole: T, fields: (keyof T & string)[], blobs: NewBlobs): Partial<T> {
  const outline: Partial<T> & Outline = { ...whole };
  for (const field of fields) {
    const json = storableJson(whole[field] ?? null);
    if (json.length < SHORTEST_BLOB) continue;
    const hash = createHash("sha256").update(json).digest("hex").slice(0, 32);
    blobs[hash] = whole[field];
    delete outline[field];
    outline.blobs = { ...outline.blobs, [field]: hash };
  }
  return outline;
}

/** The hash that `outlineOf` gives, of a value of type json. */
export function hashSql(value: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`left(encode(sha256(convert_to(${value}::text, 'UTF8')), 'hex'), 32)`;
}

/**
 * Two clauses of a `with`, which store the rows of an earlier clause, `blob (workspace_id, run_id, hash, value)`. A blob
 * that is there already is locked before it is relied on, so that a sweep cannot take it away before this commits.
 * Writers insert in the same order, or two with the same new blobs could deadlock.
 */
export const STORE_BLOBS = `
  new_blob as (
    insert into blobs (workspace_id, hash, size, value)
    select workspace_id, hash, octet_length(value::text), value from blob
    where not exists (select from blobs old where (old.workspace_id, old.hash) = (blob.workspace_id, blob.hash) for key share)
    order by workspace_id, hash
    on conflict do nothing
  ), new_use as (
    insert into blob_uses (workspace_id, hash, run_id) select distinct workspace_id, hash, run_id from blob
    order by 1, 2, 3
    on conflict do nothing
  )`;

/** For a run whose case runs were copied from another's, with their outlines. */
export async function shareBlobs(db: Db, sourceRunId: string, runId: string): Promise<void> {
  await db.$executeRaw`
    insert into blob_uses (workspace_id, hash, run_id)
    select workspace_id, hash, ${runId}::uuid from blob_uses where run_id = ${sourceRunId}::uuid
    on conflict do nothing`;
}

export function hashesIn(outlines: Outline[]): string[] {
  return outlines.flatMap(({ blobs = {} }) => Object.values(blobs));
}

/** In bytes, by hash. */
export async function blobSizes(db: Db, workspaceId: string, hashes: string[]): Promise<Map<string, number>> {
  const rows = await selectBlobs<number>(db, workspaceId, hashes, Prisma.sql`size`);
  return new Map(rows.map(({ hash, selected }) => [hash, selected]));
}

/** By hash. One whose last run has been deleted meanwhile may be missing. */
export async function blobValues(db: Db, workspaceId: string, hashes: string[]): Promise<Map<string, unknown>> {
  const rows = await selectBlobs<string>(db, workspaceId, hashes, Prisma.sql`value::text`);
  return new Map(rows.map(({ hash, selected }) => [hash, JSON.parse(selected)]));
}

/** One look-up in the index for each hash, whatever the planner believes about the size of the workspace. */
async function selectBlobs<T>(db: Db, workspaceId: string, hashes: string[], column: Prisma.Sql) {
  if (hashes.length === 0) return [];
  return db.$queryRaw<{ hash: string; selected: T }[]>`
    select wanted.hash, selected from unnest(${[...new Set(hashes)]}::text[]) as wanted (hash), lateral (
      select ${column} as selected from blobs where workspace_id = ${workspaceId}::uuid and hash = wanted.hash::uuid limit 1
    ) as blob`;
}

/** Puts an outline's long fields back into it. */
export function fillIn(outline: Outline, values: Map<string, unknown>): void {
  for (const [field, hash] of Object.entries(outline.blobs ?? {})) Reflect.set(outline, field, values.get(hash));
  delete outline.blobs;
}
