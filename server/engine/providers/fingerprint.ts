import { fingerprint } from "../../platform/core/json.ts";
import type { ModelSettings } from "./types.ts";

/**
 * Covers what decides a model's replies, and not its name, secrets, prices or concurrency. With a `request`, it names
 * the reply to that request. An unset `api` is left out, as it was before models had one.
 */
export function modelFingerprint(
  { baseUrl, model, query, parameters, api }: Pick<ModelSettings, "baseUrl" | "model" | "query" | "parameters" | "api">,
  request?: object,
): string {
  return fingerprint([baseUrl, model, query, parameters, ...(api ? [api] : []), ...(request ? [request] : [])]);
}
