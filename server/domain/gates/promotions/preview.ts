import { z } from "zod";
import { invalidField } from "../../../platform/core/errors.ts";
import { id, parse } from "../../../platform/core/input.ts";
import { type Project, referenced, type Target } from "../../../platform/db/client.ts";
import { entryOf, loadCatalog } from "../../catalog/targets/catalog.ts";
import { type Definition, memberIdsOf } from "../../catalog/targets/definition.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { versionOf } from "../../catalog/targets/versions.ts";
import { type Caller, type LockedCaller, requireScope, withSharedLock } from "../../workspaces/caller.ts";
import { findProject } from "../../workspaces/projects.ts";
import { type GatheredEvidence, gatherEvidence } from "./evidence.ts";
import { type Blocker, blockersOf, isGated } from "./gate.ts";

export const previewInput = z.strictObject({ targetId: id, projectId: id });

/** One of the targets that a promotion would copy. */
export interface PlannedCopy extends GatheredEvidence {
  /** What an earlier promotion left in the destination. */
  copy: Target | null;
  gated: boolean;
}

export interface PromotionPreview {
  target: Target;
  from: Project;
  to: Project;
  /** Each after those that it depends on. */
  targets: PlannedCopy[];
  blockers: Blocker[];
}

/** What a promotion would copy, and what is in its way. */
export async function previewPromotion(caller: Caller, input: unknown): Promise<PromotionPreview> {
  requireScope(caller, "target:read", "run:read");
  const request = parse(previewInput, input);
  return withSharedLock(caller, (caller) => planPromotion(caller, request));
}

export async function planPromotion(
  caller: LockedCaller,
  { targetId, projectId }: z.output<typeof previewInput>,
): Promise<PromotionPreview> {
  const target = await findTarget(caller, targetId);
  const to = await referenced("projectId", findProject(caller, projectId));
  if (to.id === target.projectId) {
    throw invalidField("projectId", `"${target.name}" is in this project already. Choose another.`);
  }
  const originals = await withDependencies(caller, target);
  const copies = await caller.db.target.findMany({
    where: { projectId: to.id, lineageId: { in: originals.flatMap(({ lineageId }) => lineageId ?? []) } },
  });
  const targets = (await gatherEvidence(caller, originals)).map((gathered) => {
    const copy = copies.find(({ lineageId }) => lineageId === gathered.target.lineageId) ?? null;
    return { ...gathered, copy, gated: isGated(gathered.target, copy) };
  });
  const blockers = targets.filter(({ gated }) => gated).flatMap(blockersOf);
  return { target, from: await findProject(caller, target.projectId), to, targets, blockers };
}

/** The target's members and steps at any depth, once each and the innermost first, and then the target itself. */
async function withDependencies(caller: Caller, target: Target): Promise<Target[]> {
  const { db, workspaceId } = caller;
  const root = entryOf(target, await versionOf(caller, target));
  const catalog = await loadCatalog(db, workspaceId, [root]);
  const idsIn = (definition: Definition | undefined): string[] =>
    definition ? memberIdsOf(definition).flatMap((id) => [...idsIn(catalog.targets.get(id)?.definition), id]) : [];
  const order = [...new Set(idsIn(root.definition))];
  const dependencies = await db.target.findMany({ where: { workspaceId, id: { in: order } } });
  return [...dependencies.sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id)), target];
}
