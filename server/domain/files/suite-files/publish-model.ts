import { isDeepStrictEqual } from "node:util";
import { uniqueNames } from "../../../platform/core/slug.ts";
import type { ModelFields } from "../../models/input.ts";
import { createModel, updateModel } from "../../models/models.ts";
import { modelFingerprint, openCredentials, pinModel } from "../../models/pin.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";

/**
 * Finds a file's model in the workspace, or adds it. Only a key, headers, prices and concurrency are changed in place.
 * A model that would answer differently is added beside the old one, as `name-2`: an edit would reach every target that
 * uses it at once, past any canary, where a new model makes a new version of this file's target alone.
 */
export async function publishModel(caller: Caller, fields: ModelFields): Promise<{ id: string; changed: boolean }> {
  requireScope(caller, "model:read");
  const where = { workspaceId: caller.workspaceId, name: { startsWith: fields.name } };
  const models = await caller.db.model.findMany({ where, orderBy: { id: "asc" } });
  const namesakes = models.filter(({ name }) => /^(-\d+)?$/.test(name.slice(fields.name.length)));
  const stored = namesakes.find(({ fingerprint }) => fingerprint === modelFingerprint(fields));
  if (!stored) {
    const name = uniqueNames(namesakes.map(({ name }) => name))(fields.name);
    return { id: (await createModel(caller, { ...fields, name })).id, changed: true };
  }
  const { settings, secrets } = pinModel(stored);
  const { id, ...current } = { ...settings, ...openCredentials(caller.app.vault, secrets) };
  const wanted = { ...fields, name: stored.name };
  const changed = !isDeepStrictEqual(current, wanted);
  if (changed) await updateModel(caller, id, wanted);
  return { id, changed };
}
