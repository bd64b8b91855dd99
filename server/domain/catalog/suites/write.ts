import { withoutConflict } from "../../../platform/core/edit-token.ts";
import { parse, patched } from "../../../platform/core/input.ts";
import { fingerprint } from "../../../platform/core/json.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { type Prisma, type Suite, toColumn } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { audited } from "../../workspaces/audit.ts";
import { type Caller, requireScope, withExclusiveLock } from "../../workspaces/caller.ts";
import { gradingOf } from "../content/grading.ts";
import { hasSameCron, planCron } from "./cron.ts";
import { cloneInput, type SuiteFields, suiteInput } from "./input.ts";
import { freeSlug, requireCasesFit, requireSound } from "./rules.ts";
import { findSuite, topicsOfSuite } from "./suites.ts";

const COPY_SUFFIX = " (copy)";

export async function createSuite(caller: Caller, input: unknown): Promise<Suite> {
  requireScope(caller, "eval_suite:write");
  const fields = parse(suiteInput, input);
  return withExclusiveLock(caller, async (caller) => {
    const { db, app, workspaceId } = caller;
    await requireSound(caller, fields);
    const slug = await freeSlug(caller, fields);
    const now = app.now();
    const suite = await db.suite.create({
      data: { ...fields, slug, metrics: toColumn(fields.metrics), workspaceId, createdAt: now, updatedAt: now },
    });
    await planCron(db, suite, now);
    await announce(db, topicsOfSuite(suite));
    return audited(caller, "suite", null, suite);
  });
}

/**
 * Lays `changes` over a suite. Runs keep the policy that they started under. `replaceCases` is for a change that comes
 * with new cases: it runs under the new policy, in the same transaction, before the cases are held against that.
 */
export async function updateSuite(
  caller: Caller,
  id: string,
  changes: object,
  replaceCases?: (caller: Caller) => Promise<unknown>,
): Promise<Suite> {
  requireScope(caller, "eval_suite:write");
  return withExclusiveLock(caller, async (caller) => {
    const before = await findSuite(caller, id);
    const current = fieldsOfSuite(before);
    const fields = parse(suiteInput, patched(current, withoutConflict(current, changes)));
    await requireSound(caller, fields);
    const slug = await freeSlug(caller, fields, before);
    const suite = await store(caller, before, { ...fields, slug, metrics: toColumn(fields.metrics) });
    await replaceCases?.(caller);
    const grading = gradingOf(suite);
    if (fingerprint(grading) !== fingerprint(gradingOf(before))) await requireCasesFit(caller, before, grading);
    return suite;
  });
}

/** Copies the policy and none of the cases. The copy's schedule and canary are off, and keep their numbers. */
export async function cloneSuite(caller: Caller, id: string, input: unknown = {}): Promise<Suite> {
  requireScope(caller, "eval_suite:write");
  const source = await findSuite(caller, id);
  const { name, slug } = parse(cloneInput, input);
  const stem = source.name.slice(0, LIMITS.nameLength - COPY_SUFFIX.length).toWellFormed();
  return createSuite(caller, {
    ...fieldsOfSuite(source),
    name: name ?? stem + COPY_SUFFIX,
    slug,
    scheduleEnabled: false,
    canaryEnabled: false,
  });
}

/** Keeps the cases and the runs. An archived suite cannot be run, is not scheduled, and holds nothing back. */
export function archiveSuite(caller: Caller, id: string): Promise<Suite> {
  return setArchived(caller, id, true);
}

export function restoreSuite(caller: Caller, id: string): Promise<Suite> {
  return setArchived(caller, id, false);
}

/** A stored suite as input that would make it again. */
export function fieldsOfSuite(suite: Suite): SuiteFields {
  const { id, workspaceId, lastScheduledAt, lastScheduleError, archivedAt, createdAt, updatedAt, ...fields } = suite;
  return { ...fields, ...gradingOf(suite) };
}

async function setArchived(caller: Caller, id: string, archived: boolean): Promise<Suite> {
  requireScope(caller, "eval_suite:write");
  return withExclusiveLock(caller, async (caller) => {
    const suite = await findSuite(caller, id);
    if (archived === (suite.archivedAt !== null)) return suite;
    return store(caller, suite, { archivedAt: archived ? caller.app.now() : null });
  });
}

async function store(caller: Caller, before: Suite, data: Prisma.SuiteUncheckedUpdateInput): Promise<Suite> {
  const { db, app } = caller;
  const suite = await db.suite.update({ where: { id: before.id }, data: { ...data, updatedAt: app.now() } });
  if (!hasSameCron(before, suite)) await planCron(db, suite, app.now());
  await announce(db, [before, suite].flatMap(topicsOfSuite));
  return audited(caller, "suite", before, suite);
}
