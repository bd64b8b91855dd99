import type { Db, Prisma, Version } from "../../../platform/db/client.ts";
import { type PinnedModel, pinModel } from "../../models/pin.ts";
import { type Definition, definitionOf, memberIdsOf, modelIdsOf } from "./definition.ts";

/** One version of one target. */
export interface CatalogEntry {
  id: string;
  name: string;
  revision: string | null;
  definition: Definition;
}

/** What resolving a target looks things up in: targets at their live versions, and models. */
export interface Catalog {
  targets: Map<string, CatalogEntry>;
  models: Map<string, PinnedModel>;
}

export function entryOf(
  target: { id: string; name: string },
  version: Pick<Version, "revision" | "definition">,
): CatalogEntry {
  return { id: target.id, name: target.name, revision: version.revision, definition: definitionOf(version) };
}

/** Loads all that `roots` depend on. The number of queries grows with their depth, and not with their number. */
export async function loadCatalog(db: Db, workspaceId: string, roots: CatalogEntry[]): Promise<Catalog> {
  const targets = new Map<string, CatalogEntry>();
  const modelIds = new Set<string>();
  for (let level = roots; level.length > 0; ) {
    for (const id of level.flatMap(({ definition }) => modelIdsOf(definition))) modelIds.add(id);
    const wanted = level.flatMap(({ definition }) => memberIdsOf(definition)).filter((id) => !targets.has(id));
    level = wanted.length > 0 ? await liveEntries(db, { workspaceId, id: { in: [...new Set(wanted)] } }) : [];
    for (const entry of level) targets.set(entry.id, entry);
  }
  const models =
    modelIds.size > 0 ? await db.model.findMany({ where: { workspaceId, id: { in: [...modelIds] } } }) : [];
  return { targets, models: new Map(models.map((model) => [model.id, pinModel(model)])) };
}

export async function liveEntries(db: Db, where: Prisma.TargetWhereInput): Promise<CatalogEntry[]> {
  const liveVersion = { select: { revision: true, definition: true } };
  const targets = await db.target.findMany({ where, select: { id: true, name: true, liveVersion } });
  return targets.flatMap((target) => (target.liveVersion ? entryOf(target, target.liveVersion) : []));
}
