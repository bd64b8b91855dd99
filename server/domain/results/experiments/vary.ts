import { invalidField } from "../../../platform/core/errors.ts";
import type { Target, Version } from "../../../platform/db/client.ts";
import { type CatalogEntry, entryOf } from "../../catalog/targets/catalog.ts";
import { define } from "../../catalog/targets/define.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import type { Caller } from "../../workspaces/caller.ts";
import type { NewVariant } from "./create.ts";

/** Fields as `updateAgent` takes them. One that is undefined keeps its value. The model must have been checked. */
export interface Changes {
  modelId?: string;
  instructions?: string;
  tools?: unknown[];
  maxSteps?: number;
}

/** A stored version with some changes laid over it. Nothing is stored. */
export async function varied(
  caller: Caller,
  target: Target,
  version: Version,
  changes: Changes,
): Promise<{ entry: CatalogEntry; links: NewVariant["links"] }> {
  const entry = entryOf(target, version);
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  if (given.length === 0) return { entry, links: { targetId: target.id, versionId: version.id } };

  const { type } = entry.definition;
  if (type !== "modelAgent" && type !== "team") {
    const advice =
      type === "codeAgent" ? "Vary its model in the suite file that describes it." : "Compare its versions.";
    throw invalidField("", `"${target.name}" has no model or instructions here that could be changed. ${advice}`);
  }
  const definition = await define(target.kind, Object.fromEntries(given), {
    app: caller.app,
    base: entry.definition,
    member: async (_field, id) => (await findTarget(caller, id)).name,
    model: async () => {},
  });
  return { entry: { ...entry, definition }, links: { targetId: target.id } };
}
