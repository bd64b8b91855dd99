import { v7 as uuid } from "uuid";
import { chunks } from "../../../platform/core/batch.ts";
import { withoutConflict } from "../../../platform/core/edit-token.ts";
import { invalidInput, under } from "../../../platform/core/errors.ts";
import { patched } from "../../../platform/core/input.ts";
import { Prisma, type TestCase } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { audit, changesBetween } from "../../workspaces/audit.ts";
import { type Caller, requireScope, withExclusiveLock } from "../../workspaces/caller.ts";
import type { TestCaseFields } from "../content/input.ts";
import { findTestCase } from "./cases.ts";
import { findOwner, type Owner, type OwnerRef } from "./owner.ts";
import { type CaseColumns, columnsOf, derivedKey, fieldsOf, OVERWRITE_CASE, withKeys } from "./rows.ts";
import { inList, validateCases } from "./validate.ts";

const ROWS_PER_STATEMENT = 1000;

export interface UpsertOptions {
  /** Count what would change, and change nothing. */
  dryRun?: boolean;
  /** Also delete the owner's cases whose keys are not among the given ones. */
  deleteOthers?: boolean;
}

export interface UpsertCounts {
  created: number;
  updated: number;
  unchanged: number;
  deleted: number;
}

/** Adds all the cases or none. */
export async function createTestCases(
  caller: Caller,
  ref: OwnerRef,
  inputs: readonly unknown[],
  pathOf: (index: number) => string = inList,
): Promise<TestCase[]> {
  requireScope(caller, "test_case:write");
  return withExclusiveLock(caller, async (caller) => {
    const owner = await findOwner(caller, ref);
    const cases = await validated(caller, owner, inputs, pathOf);
    const taken = await clashingKeys(caller, owner, cases);
    requireFreeKeys(cases, taken, pathOf);
    const rows = withIds(columnsOf(cases, taken));
    const now = caller.app.now();
    for (const chunk of chunks(rows, ROWS_PER_STATEMENT)) await store(caller, owner, chunk, now);
    const shared = { workspaceId: caller.workspaceId, ...owner.ids, createdAt: now, updatedAt: now };
    return rows.map((row) => ({ ...row, ...shared, content: row.content as Prisma.JsonObject }));
  });
}

export async function createTestCase(caller: Caller, ref: OwnerRef, input: unknown): Promise<TestCase> {
  const [created] = await createTestCases(caller, ref, [input], () => "");
  return created as TestCase;
}

/** Adds the cases whose keys are new and overwrites the others, all or none. A case that is the same is not touched. */
export async function upsertTestCases(
  caller: Caller,
  ref: OwnerRef,
  inputs: readonly unknown[],
  { dryRun = false, deleteOthers = false }: UpsertOptions = {},
): Promise<UpsertCounts> {
  requireScope(caller, "test_case:write");
  return withExclusiveLock(caller, async (caller) => {
    const { db } = caller;
    const owner = await findOwner(caller, ref);
    const cases = withKeys(await validated(caller, owner, inputs, inList));
    const counts = { created: 0, updated: 0, unchanged: 0, deleted: 0 };
    if (dryRun) await db.$executeRaw`savepoint dry_run`;
    for (const chunk of chunks(cases, ROWS_PER_STATEMENT)) {
      const rows = withIds(columnsOf(chunk));
      const written = await store(caller, owner, rows, caller.app.now());
      const created = rows.filter(({ id }) => written.has(id)).length;
      counts.created += created;
      counts.updated += written.size - created;
      counts.unchanged += rows.length - written.size;
    }
    if (deleteOthers) {
      counts.deleted = await db.$executeRaw`
        delete from test_cases
        where ${owner.column} = ${owner.id}::uuid and key <> all(${cases.map(({ key }) => key)}::text[])`;
    }
    if (counts.updated + counts.deleted > 0) await audit(caller, "case.replaced", owner, changesBetween({}, counts));
    if (dryRun) await db.$executeRaw`rollback to savepoint dry_run`;
    return counts;
  });
}

/** Past results are not affected: each holds its own copy of the case. */
export async function updateTestCase(caller: Caller, id: string, input: object): Promise<TestCase> {
  requireScope(caller, "test_case:write");
  return withExclusiveLock(caller, async (caller) => {
    const current = await findTestCase(caller, id);
    const owner = await findOwner(caller, current);
    const changes = withoutConflict(fieldsOf(current), input);
    const edited = await validated(caller, owner, [patched(fieldsOf(current), changes)], () => "");
    const taken = (await clashingKeys(caller, owner, edited)).filter((key) => key !== current.key);
    requireFreeKeys(edited, taken, () => "");
    await announce(caller.db, [owner.topic]);
    const [data] = columnsOf(edited, taken);
    const stored = await caller.db.testCase.update({
      where: { id },
      data: data as Prisma.TestCaseUncheckedUpdateInput,
    });
    await audit(caller, "case.updated", stored, changesBetween(fieldsOf(current), fieldsOf(stored)));
    return stored;
  });
}

/** The case's results stay in the runs that they belong to. */
export async function deleteTestCase(caller: Caller, id: string): Promise<void> {
  requireScope(caller, "test_case:write");
  await withExclusiveLock(caller, async (caller) => {
    const owner = await findOwner(caller, await findTestCase(caller, id));
    await audit(caller, "case.deleted", await caller.db.testCase.delete({ where: { id } }));
    await announce(caller.db, [owner.topic]);
  });
}

async function validated(
  { db, app, workspaceId }: Caller,
  { grading }: Owner,
  inputs: readonly unknown[],
  pathOf: (index: number) => string,
): Promise<TestCaseFields[]> {
  const models = await db.model.findMany({ where: { workspaceId }, select: { id: true } });
  return validateCases(inputs, {
    metrics: app.metrics,
    grading,
    judgeIds: new Set(models.map(({ id }) => id)),
    pathOf,
  });
}

/** The owner's keys that these cases' keys could run into: the same ones, and those with a numeric suffix. */
async function clashingKeys({ db }: Caller, owner: Owner, cases: TestCaseFields[]): Promise<string[]> {
  const wanted = cases.map((fields) => fields.key ?? derivedKey(fields));
  const rows = await db.$queryRaw<{ key: string }[]>`
    with wanted as (select unnest(${wanted}::text[]) as key)
    select key from test_cases
    where ${owner.column} = ${owner.id}::uuid
      and (key in (select key from wanted) or regexp_replace(key, '-[0-9]+$', '') in (select key from wanted))`;
  return rows.map(({ key }) => key);
}

function requireFreeKeys(cases: TestCaseFields[], takenKeys: string[], pathOf: (index: number) => string): void {
  const taken = new Set(takenKeys);
  const index = cases.findIndex(({ key }) => key !== null && taken.has(key));
  if (index < 0) return;
  throw invalidInput(under(pathOf(index), [{ field: "key", message: "Another case here already has this key." }]));
}

function withIds(cases: CaseColumns[]): (CaseColumns & { id: string })[] {
  return cases.map((columns) => ({ id: uuid(), ...columns }));
}

/**
 * Inserts cases, overwriting any that has the same key and differs, and gives the ids of the rows written. The conflict
 * clause does the comparing because it always goes by the key's index. A join, planned for a table that is still
 * filling, reads all the owner's cases for each chunk.
 */
async function store({ db, workspaceId }: Caller, owner: Owner, rows: CaseColumns[], now: Date): Promise<Set<string>> {
  const written = await db.$queryRaw<{ id: string }[]>`
    insert into test_cases as stored (id, workspace_id, ${owner.column}, key, name, content, fingerprint, judge_model_id, tags,
      metadata, enabled, created_at, updated_at)
    select id, ${workspaceId}::uuid, ${owner.id}::uuid, key, name, content, fingerprint, "judgeModelId", tags,
      metadata, enabled, ${now}::timestamptz, ${now}::timestamptz
    from ${recordsOf(rows)}
    on conflict (${owner.column}, key) ${OVERWRITE_CASE}
    returning id`;
  if (written.length > 0) await announce(db, [owner.topic]);
  return new Set(written.map(({ id }) => id));
}

/** Cases as a table `c` in SQL. One JSON parameter holds any number of rows, where bound values stop at 65,535. */
export function recordsOf(cases: CaseColumns[]): Prisma.Sql {
  return Prisma.sql`
    rows from (json_to_recordset(${JSON.stringify(cases)}::json) as (id uuid, key text, name text, content json,
      fingerprint text, "judgeModelId" uuid, tags text[], metadata json, enabled boolean)) with ordinality as c`;
}
