import { v7 as uuid } from "uuid";
import type { Target, Version } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { OVERWRITE_CASE } from "../../catalog/cases/rows.ts";
import { definitionOf, withMemberIds } from "../../catalog/targets/definition.ts";
import { addVersion, versionOf } from "../../catalog/targets/versions.ts";
import type { PlannedCopy } from "../../gates/promotions/preview.ts";
import type { CopyOutcome, PromotedTarget } from "../../gates/promotions/record.ts";
import { audited } from "../../workspaces/audit.ts";
import type { Caller, ExclusiveCaller } from "../../workspaces/caller.ts";
import { isSameVersion } from "../versions/edit.ts";
import { propose } from "../versions/propose.ts";

/**
 * Copies one target's details, live version and cases into a project. `copyIds` gives the copy of each target that it
 * depends on.
 */
export async function copyTarget(
  caller: ExclusiveCaller,
  { target, gated, evidence }: PlannedCopy,
  projectId: string,
  copyIds: ReadonlyMap<string, string>,
): Promise<PromotedTarget> {
  const { id, name, kind, risk } = target;
  const original = await versionOf(caller, target);
  const copy = await copyDetails(caller, target, projectId);
  await copyCases(caller, target, copy);
  const { version, outcome } = await copyVersion(caller, original, copy, copyIds);
  await announce(caller.db, [`target:${id}`, `target:${copy.id}`]);
  return {
    id,
    name,
    kind,
    risk,
    gated,
    evidence,
    versionNumber: original.number,
    revision: original.revision,
    copyId: copy.id,
    copyVersionNumber: version.number,
    outcome,
  };
}

async function copyDetails(caller: Caller, target: Target, projectId: string): Promise<Target> {
  const { db, workspaceId } = caller;
  const { id, kind, name, description, risk, updatedAt } = target;
  const lineageId = target.lineageId ?? id;
  await db.target.update({ where: { id }, data: { lineageId, updatedAt } });
  const copy = await db.target.findUnique({ where: { projectId_lineageId: { projectId, lineageId } } });
  const details = { name, description, risk };
  if (!copy) return db.target.create({ data: { workspaceId, projectId, lineageId, kind, ...details } });
  return audited(caller, "target", copy, await db.target.update({ where: { id: copy.id }, data: details }));
}

/** Overwrites the copy's cases that have the same keys, and keeps its others. */
async function copyCases({ db, app }: Caller, from: Target, to: Target): Promise<void> {
  const cases = await db.testCase.findMany({
    where: { targetId: from.id },
    select: { id: true },
    orderBy: { id: "asc" },
  });
  const now = app.now();
  await db.$executeRaw`
    insert into test_cases as stored (id, workspace_id, target_id, key, name, content, fingerprint, judge_model_id, tags,
      metadata, enabled, created_at, updated_at)
    select copy_id, workspace_id, ${to.id}::uuid, key, name, content, fingerprint, judge_model_id, tags,
      metadata, enabled, ${now}::timestamptz, ${now}::timestamptz
    from unnest(${cases.map(({ id }) => id)}::uuid[], ${cases.map(() => uuid())}::uuid[]) as pair (id, copy_id)
    join test_cases using (id)
    on conflict (target_id, key) ${OVERWRITE_CASE}`;
}

async function copyVersion(
  caller: ExclusiveCaller,
  original: Version,
  copy: Target,
  copyIds: ReadonlyMap<string, string>,
): Promise<{ version: Version; outcome: CopyOutcome }> {
  const { label, revision } = original;
  const definition = withMemberIds(definitionOf(original), copyIds);
  const live = copy.liveVersionId ? await versionOf(caller, copy) : null;
  const isUnchanged = live && isSameVersion(live, definition, revision);
  const version = isUnchanged ? live : await addVersion(caller, copy, { definition, label, revision });
  const { liveVersionId } = await propose(caller, copy, version, "PROMOTION");
  if (isUnchanged) return { version, outcome: "UNCHANGED" };
  if (liveVersionId !== version.id) return { version, outcome: "HELD" };
  return { version, outcome: live ? "UPDATED" : "CREATED" };
}
