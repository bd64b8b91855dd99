import { isDeepStrictEqual } from "node:util";
import { modelFingerprint } from "../../../engine/providers/fingerprint.ts";
import { uniqueNames } from "../../../platform/core/slug.ts";
import type { Model } from "../../../platform/db/client.ts";
import { DEFAULT_CONCURRENCY, type ModelFields } from "../../models/input.ts";
import { limitsOf } from "../../models/limits.ts";
import { createModel, updateModel } from "../../models/models.ts";
import { openCredentials, pinModel } from "../../models/pin.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import type { ModelDraft } from "./assemble.ts";

/**
 * Finds a file's model in the workspace, or adds it. Only credentials, prices and limits are changed in place.
 * A model that would answer differently is added beside the old one, as `name-2`: an edit would reach every target that
 * uses it at once, past any canary, where a new model makes a new version of this file's target alone.
 */
export async function publishModel(caller: Caller, draft: ModelDraft): Promise<{ id: string; changed: boolean }> {
  requireScope(caller, "model:read");
  const where = { workspaceId: caller.workspaceId, name: { startsWith: draft.name } };
  const models = await caller.db.model.findMany({ where, orderBy: { id: "asc" } });
  const namesakes = models.filter(({ name }) => /^(-\d+)?$/.test(name.slice(draft.name.length)));
  const stored = namesakes.find(({ fingerprint }) => fingerprint === modelFingerprint(draft));
  if (!stored) {
    const name = uniqueNames(namesakes.map(({ name }) => name))(draft.name);
    // Credentials go only to the URL that they were saved with.
    const forerunner = namesakes.findLast(({ baseUrl }) => baseUrl === draft.baseUrl);
    const fields = withOmittedKept(draft, forerunner && fieldsOf(caller, forerunner));
    return { id: (await createModel(caller, { ...fields, name })).id, changed: true };
  }
  const current = fieldsOf(caller, stored);
  const wanted = { ...withOmittedKept(draft, current), name: stored.name };
  const changed = !isDeepStrictEqual(current, wanted);
  if (changed) await updateModel(caller, stored.id, wanted);
  return { id: stored.id, changed };
}

/** Models are shared, so a file that says nothing of a key, a price or a limit must not erase it for everyone. */
function withOmittedKept(draft: ModelDraft, kept: ModelFields | undefined): ModelFields {
  const { apiKey, entra } = draft.apiKey || draft.entra ? draft : (kept ?? draft);
  const prices = kept?.model === draft.model ? kept : draft;
  return {
    ...draft,
    apiKey,
    entra,
    headers: Object.keys(draft.headers).length > 0 ? draft.headers : (kept?.headers ?? {}),
    inputPrice: draft.inputPrice ?? prices.inputPrice,
    outputPrice: draft.outputPrice ?? prices.outputPrice,
    cachedInputPrice: draft.cachedInputPrice ?? prices.cachedInputPrice,
    concurrency: draft.concurrency ?? kept?.concurrency ?? DEFAULT_CONCURRENCY,
    monthlyBudget: kept?.monthlyBudget ?? null,
    maxInFlight: draft.maxInFlight ?? kept?.maxInFlight ?? null,
    requestsPerMinute: draft.requestsPerMinute ?? kept?.requestsPerMinute ?? null,
    tokensPerMinute: draft.tokensPerMinute ?? kept?.tokensPerMinute ?? null,
  };
}

function fieldsOf(caller: Caller, model: Model): ModelFields {
  const { settings, secrets } = pinModel(model);
  const { id: _, ...fields } = settings;
  const { apiKey, headers, entra = null } = openCredentials(caller.app.vault, secrets);
  return { ...fields, ...limitsOf(model), apiKey, headers, entra };
}
