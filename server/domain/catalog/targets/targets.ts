import { inUse } from "../../../platform/core/errors.ts";
import { found, type Target, type TargetKind } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { enqueue } from "../../../platform/db/queue.ts";
import { audit } from "../../workspaces/audit.ts";
import { type Caller, requireScope, withExclusiveLock } from "../../workspaces/caller.ts";
import { findProject } from "../../workspaces/projects.ts";

export interface TargetFilter {
  kind?: TargetKind | null;
  projectId?: string | null;
}

export async function listTargets(caller: Caller, { kind, projectId }: TargetFilter, page: Page): Promise<Target[]> {
  requireScope(caller, "target:read");
  const project = projectId ? await findProject(caller, projectId) : undefined;
  const where = { workspaceId: caller.workspaceId, kind: kind ?? undefined, projectId: project?.id };
  return caller.db.target.findMany(paged(where, "oldestFirst", page));
}

export async function getTarget(caller: Caller, id: string): Promise<Target> {
  requireScope(caller, "target:read");
  return findTarget(caller, id);
}

/** With a `kind`, a target of another kind counts as unknown. */
export function findTarget({ db, workspaceId }: Caller, id: string, kind?: TargetKind): Promise<Target> {
  return found(kind?.toLowerCase() ?? "target", id, () => db.target.findFirst({ where: { id, workspaceId, kind } }));
}

/** Deletes a target with its versions, cases and runs, unless something still needs it. */
export async function deleteTarget(caller: Caller, id: string): Promise<void> {
  requireScope(caller, "target:write");
  await withExclusiveLock(caller, async (caller) => {
    const { db, workspaceId } = caller;
    const target = await findTarget(caller, id);
    const parents = await db.target.findMany({
      where: { workspaceId, liveVersion: { memberIds: { has: target.id } } },
    });
    const suites = await db.suite.findMany({ where: { targetId: id } });
    const runs = await db.run.findMany({ where: { targetId: id, status: "RUNNING" }, select: { id: true } });
    const users = [
      ...parents.map(({ kind, name }) => `${kind.toLowerCase()} "${name}"`),
      ...suites.map(({ name }) => `suite "${name}"`),
      ...runs.map((run) => `the unfinished run ${run.id}`),
    ];
    if (users.length > 0) throw inUse(`The ${target.kind.toLowerCase()} "${target.name}"`, users);
    await audit(caller, "target.deleted", await db.target.delete({ where: { id } }));
    await enqueue(db, "sweep_blobs", { workspaceId });
    await announce(db, [`target:${target.id}`]);
  });
}

/** What these targets are called, which whoever can read a suite may know of its target. */
export function targetNames({ db, workspaceId }: Caller, ids: string[]): Promise<Pick<Target, "id" | "name">[]> {
  return db.target.findMany({ where: { workspaceId, id: { in: ids } }, select: { id: true, name: true } });
}
