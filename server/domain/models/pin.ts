import type { Credentials, ModelSettings } from "../../engine/providers/types.ts";
import { laterFields } from "../../platform/core/later-fields.ts";
import type { Vault } from "../../platform/core/vault.ts";
import { columnDecoder, type Model } from "../../platform/db/client.ts";

/** A model as a run holds on to it. */
export interface PinnedModel {
  settings: ModelSettings;
  /** Sealed `Credentials`. */
  secrets: string | null;
}

const SETTINGS = laterFields<ModelSettings>({ api: null, cachedInputPrice: null });

/** A model as the plan of a run of any release holds it. */
export const upgradeModel: (stored: ModelSettings) => ModelSettings = SETTINGS.upgrade;

/** Settings as release 1.0 had them, plus the later fields that they use. */
export function withoutLaterDefaults(settings: Omit<ModelSettings, "id">): Partial<ModelSettings> {
  return SETTINGS.withoutDefaults(settings as ModelSettings);
}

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

export function sealCredentials(vault: Vault, credentials: Credentials): string | null {
  const { apiKey, headers, entra } = credentials;
  return apiKey || entra || Object.keys(headers).length > 0 ? vault.seal(credentials) : null;
}

export function openCredentials(vault: Vault, secrets: string | null | undefined): Credentials {
  return secrets ? vault.open(secrets) : { apiKey: null, headers: {} };
}
