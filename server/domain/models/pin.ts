import type { Credentials, ModelSettings } from "../../engine/providers/types.ts";
import { fingerprint } from "../../platform/core/json.ts";
import { laterFields } from "../../platform/core/later-fields.ts";
import type { Vault } from "../../platform/core/vault.ts";
import { columnDecoder, type Model } from "../../platform/db/client.ts";

/** A model as a run holds on to it. */
export interface PinnedModel {
  settings: ModelSettings;
  /** Sealed `Credentials`. */
  secrets: string | null;
}

const SETTINGS = laterFields<ModelSettings>({});

/** A model as the plan of a run of any release holds it. */
export const upgradeModel: (stored: ModelSettings) => ModelSettings = SETTINGS.upgrade;

const decodeQuery = columnDecoder<ModelSettings["query"]>();
const decodeParameters = columnDecoder<ModelSettings["parameters"]>();

export function pinModel(model: Model): PinnedModel {
  const { id, name, baseUrl, inputPrice, outputPrice, concurrency, secrets } = model;
  const query = decodeQuery(model.query);
  const parameters = decodeParameters(model.parameters);
  return {
    settings: { id, name, baseUrl, model: model.model, query, parameters, inputPrice, outputPrice, concurrency },
    secrets,
  };
}

/** Covers what decides a model's replies, and not its name, secrets, prices or concurrency. */
export function modelFingerprint(model: Pick<ModelSettings, "baseUrl" | "model" | "query" | "parameters">): string {
  return fingerprint([model.baseUrl, model.model, model.query, model.parameters]);
}

export function sealCredentials(vault: Vault, credentials: Credentials): string | null {
  return credentials.apiKey || Object.keys(credentials.headers).length > 0 ? vault.seal(credentials) : null;
}

export function openCredentials(vault: Vault, secrets: string | null | undefined): Credentials {
  return secrets ? vault.open(secrets) : { apiKey: null, headers: {} };
}
