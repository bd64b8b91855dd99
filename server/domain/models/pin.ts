import type { Credentials, ModelSettings } from "../../engine/providers/types.ts";
import { laterFields } from "../../platform/core/later-fields.ts";
import type { Vault } from "../../platform/core/vault.ts";
import { columnDecoder, type Model } from "../../platform/db/client.ts";
import { sharedLimitsOf } from "../ledger/model-limits.ts";
import type { ModelFields } from "./input.ts";

/** A model as a run holds on to it. */
export interface PinnedModel {
  settings: ModelSettings;
  /** Sealed `Credentials`. */
  secrets: string | null;
}

const SETTINGS = laterFields<ModelSettings>({ api: null, cachedInputPrice: null });

/** A model as the plan of a run of any release holds it. */
export const upgradeModel: (stored: ModelSettings) => ModelSettings = SETTINGS.upgrade;

const decodeQuery = columnDecoder<ModelSettings["query"]>();
const decodeParameters = columnDecoder<ModelSettings["parameters"]>();

export function pinModel(model: Model): PinnedModel {
  const settings = {
    id: model.id,
    name: model.name,
    baseUrl: model.baseUrl,
    api: model.api,
    model: model.model,
    query: decodeQuery(model.query),
    parameters: decodeParameters(model.parameters),
    inputPrice: model.inputPrice,
    outputPrice: model.outputPrice,
    cachedInputPrice: model.cachedInputPrice,
    concurrency: model.concurrency,
  };
  return { settings, secrets: model.secrets };
}

/** A model that comes with a run and is stored nowhere else, so the run holds its limits too. */
export function pinGivenModel(
  vault: Vault,
  fields: Omit<ModelFields, "monthlyBudget">,
  idOf: (identity: object) => string,
): PinnedModel {
  const { apiKey, headers, entra, maxInFlight, requestsPerMinute, tokensPerMinute, ...rest } = fields;
  const limits = sharedLimitsOf({ maxInFlight, requestsPerMinute, tokensPerMinute });
  const settings = { ...rest, ...(limits && { limits }) };
  const id = idOf(SETTINGS.withoutDefaults(settings as ModelSettings));
  return { settings: { id, ...settings }, secrets: sealCredentials(vault, { apiKey, headers, entra }) };
}

/** With no `entra`, they are sealed as in release 1.0, so that the audit log does not take them for new ones. */
export function sealCredentials(vault: Vault, { apiKey, headers, entra }: Credentials): string | null {
  if (entra) return vault.seal({ apiKey, headers, entra });
  return apiKey || Object.keys(headers).length > 0 ? vault.seal({ apiKey, headers }) : null;
}

export function openCredentials(vault: Vault, secrets: string | null | undefined): Credentials {
  return secrets ? vault.open(secrets) : { apiKey: null, headers: {} };
}
