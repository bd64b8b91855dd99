import type { Endpoint, Member, ResolvedTarget, Step } from "../../../engine/generation/types.ts";
import type { ModelSettings } from "../../../engine/providers/types.ts";
import { Refusal } from "../../../platform/core/errors.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { Db } from "../../../platform/db/client.ts";
import type { Caller } from "../../workspaces/caller.ts";
import { type Catalog, type CatalogEntry, liveEntries, loadCatalog } from "./catalog.ts";
import type { EndpointDefinition, StepDefinition } from "./definition.ts";

/** A target as a run holds on to it. */
export interface PinnedTarget {
  target: ResolvedTarget;
  /** Sealed `Credentials`, by the id of the model or endpoint that they belong to. */
  secrets: Record<string, string>;
}

export async function pinTarget({ db, workspaceId }: Caller, root: CatalogEntry): Promise<PinnedTarget> {
  return resolveTarget(await loadCatalog(db, workspaceId, [root]), root);
}

/** These targets at their live versions, by id. */
export async function resolveLive(
  db: Db,
  workspaceId: string,
  ids: readonly string[],
): Promise<Map<string, ResolvedTarget>> {
  const entries = await liveEntries(db, { workspaceId, id: { in: [...ids] } });
  const catalog = await loadCatalog(db, workspaceId, entries);
  return new Map(entries.map((entry) => [entry.id, resolveTarget(catalog, entry).target]));
}

/** Fills in a version's models, and its members and steps at their live versions. Refuses one that could not run. */
export function resolveTarget(catalog: Catalog, root: CatalogEntry): PinnedTarget {
  const secrets: Record<string, string> = {};
  const path: CatalogEntry[] = [];
  let parts = 0;
  const unusable = (reason: string) => new Refusal("BAD_USER_INPUT", `"${root.name}" ${reason}`);

  function model(id: string | null): ModelSettings | null {
    if (!id) return null;
    const pinned = catalog.models.get(id);
    if (!pinned) throw unusable("uses a model that has been deleted. Save a version that uses another.");
    if (pinned.secrets) secrets[id] = pinned.secrets;
    return pinned.settings;
  }

  function endpoint(id: string, { headerNames: _, secrets: sealed, ...rest }: EndpointDefinition): Endpoint {
    if (sealed) secrets[id] = sealed;
    return { id, ...rest };
  }

  function member(id: string): Member {
    const entry = catalog.targets.get(id);
    if (!entry) throw unusable("uses an agent or team that has been deleted. Save a version without it.");
    if (path.some((outer) => outer.id === id)) {
      throw unusable(`would contain a cycle: ${[...path, entry].map(({ name }) => name).join(" → ")}.`);
    }
    const resolved = visit(entry);
    if (resolved.type === "workflow") throw unusable(`cannot contain the workflow "${entry.name}".`);
    return resolved;
  }

  function step(definition: StepDefinition, endpointId: string): Step {
    if (definition.type === "test") return definition;
    const { name } = definition;
    return definition.type === "http"
      ? { name, type: "http", endpoint: endpoint(endpointId, definition.endpoint) }
      : { name, type: "target", target: member(definition.targetId) };
  }

  function fill({ id, name, revision, definition }: CatalogEntry): ResolvedTarget {
    switch (definition.type) {
      case "modelAgent": {
        const { modelId, ...agent } = definition;
        return { name, revision, ...agent, model: model(modelId) };
      }
      case "httpAgent":
        return { name, revision, type: "httpAgent", endpoint: endpoint(id, definition.endpoint) };
      case "codeAgent":
        return { id, name, revision, ...definition };
      case "team": {
        const { modelId, members, ...team } = definition;
        const filled = members.map(({ role, targetId }) => ({ role, target: member(targetId) }));
        return { name, revision, ...team, model: model(modelId), members: filled };
      }
      case "workflow":
        return {
          name,
          revision,
          type: "workflow",
          steps: definition.steps.map((each, at) => step(each, `${id}/${at}`)),
        };
    }
  }

  function visit(entry: CatalogEntry): ResolvedTarget {
    if (path.push(entry) > LIMITS.nesting) throw unusable(`would be nested more than ${LIMITS.nesting} levels deep.`);
    if (++parts > LIMITS.resolvedParts) throw unusable(`would have more than ${LIMITS.resolvedParts} members in all.`);
    const resolved = fill(entry);
    path.pop();
    return resolved;
  }

  return { target: visit(root), secrets };
}
