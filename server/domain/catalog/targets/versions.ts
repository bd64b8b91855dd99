import { parse } from "../../../platform/core/input.ts";
import { found, type Target, toColumn, type Version } from "../../../platform/db/client.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { type Caller, type ExclusiveCaller, requireScope } from "../../workspaces/caller.ts";
import { type Definition, memberIdsOf, modelIdsOf } from "./definition.ts";
import { versionInput } from "./input.ts";

export async function listVersions(caller: Caller, target: Target, page: Page): Promise<Version[]> {
  requireScope(caller, "target:read");
  return caller.db.version.findMany(paged({ targetId: target.id }, "newestFirst", page));
}

/** The versions that run on a model, newest first. Deleting it leaves them unable to run or to go live. */
export async function listVersionsOn(caller: Caller, modelId: string, page: Page): Promise<Version[]> {
  requireScope(caller, "target:read");
  const where = { target: { workspaceId: caller.workspaceId }, modelIds: { has: modelId } };
  return caller.db.version.findMany(paged(where, "newestFirst", page));
}

export async function getVersion(caller: Caller, id: string): Promise<Version> {
  requireScope(caller, "target:read");
  return findVersion(caller, id);
}

export function findVersion({ db, workspaceId }: Caller, id: string): Promise<Version> {
  return found("version", id, () => db.version.findFirst({ where: { id, target: { workspaceId } } }));
}

/** One of a target's own versions: the one with this id, or else the live one. */
export function versionOf({ db }: Caller, target: Target, id?: string | null): Promise<Version> {
  const wanted = id ?? target.liveVersionId ?? "";
  const where = { id: wanted, targetId: target.id };
  return found(`version of "${target.name}"`, wanted, () => db.version.findFirst({ where }));
}

export async function labelVersion(caller: Caller, id: string, label: string | null): Promise<Version> {
  requireScope(caller, "target:write");
  await findVersion(caller, id);
  return caller.db.version.update({ where: { id }, data: parse(versionInput.pick({ label: true }), { label }) });
}

/** Stores the target's next version, without making it live. */
export async function addVersion(
  { db, authorId, author }: ExclusiveCaller,
  target: Target,
  { definition, label, revision }: { definition: Definition; label: string | null; revision: string | null },
): Promise<Version> {
  const { _max } = await db.version.aggregate({ where: { targetId: target.id }, _max: { number: true } });
  return db.version.create({
    data: {
      targetId: target.id,
      number: (_max.number ?? 0) + 1,
      label,
      revision,
      authorId,
      author,
      definition: toColumn(definition),
      modelIds: modelIdsOf(definition),
      memberIds: memberIdsOf(definition),
    },
  });
}
