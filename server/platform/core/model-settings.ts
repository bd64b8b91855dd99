import { z } from "zod";
import { httpUrl } from "./input.ts";
import { APIS, type Api, defaultBaseUrl } from "./model-apis.ts";

export const modelVariables = z.object({
  PROOFRUN_MODEL: z.string().optional(),
  PROOFRUN_MODEL_API: z.enum(APIS).optional(),
  OPENAI_API_KEY: z.string().optional(),
  OPENAI_BASE_URL: httpUrl.optional(),
  ANTHROPIC_API_KEY: z.string().optional(),
  ANTHROPIC_BASE_URL: z.string().optional(),
  PROOFRUN_ENTRA_TENANT_ID: z.string().optional(),
  PROOFRUN_ENTRA_CLIENT_ID: z.string().optional(),
  PROOFRUN_ENTRA_CLIENT_SECRET: z.string().optional(),
  PROOFRUN_ENTRA_AUTHORITY: z.string().optional(),
  PROOFRUN_ENTRA_SCOPE: z.string().optional(),
});

/** The model that the settings describe. It is checked as any other model is, by whoever uses it. */
export interface DefaultModel {
  baseUrl: string;
  api: Api | null;
  model: string;
  apiKey: string | null;
  entra: Record<string, string | undefined> | null;
}

export function defaultModelIn(env: z.output<typeof modelVariables>): DefaultModel | undefined {
  const { PROOFRUN_MODEL: model, PROOFRUN_MODEL_API: api = null } = env;
  if (!model) return undefined;
  // Anthropic's own SDK reads its variable without the `/v1`, and other libraries read it with.
  const [baseUrl = defaultBaseUrl(api), apiKey = null] =
    api === "anthropic"
      ? [env.ANTHROPIC_BASE_URL?.replace(/(?:\/v1)?\/?$/, "/v1"), env.ANTHROPIC_API_KEY]
      : [env.OPENAI_BASE_URL, env.OPENAI_API_KEY];
  const entra = {
    tenantId: env.PROOFRUN_ENTRA_TENANT_ID,
    clientId: env.PROOFRUN_ENTRA_CLIENT_ID,
    clientSecret: env.PROOFRUN_ENTRA_CLIENT_SECRET,
    authority: env.PROOFRUN_ENTRA_AUTHORITY,
    scope: env.PROOFRUN_ENTRA_SCOPE,
  };
  return { baseUrl, api, model, apiKey, entra: Object.values(entra).some(Boolean) ? entra : null };
}
