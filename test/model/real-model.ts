// What tests of the real model share. It is too small to be right, so assert only what holds for any model.
import { expect, inject } from "vitest";
import type { Api } from "../support/api.ts";
import { create } from "../support/arrange.ts";

/** llama.cpp's server speaks all three. */
export const WIRE_FORMATS = ["chat", "responses", "anthropic"] as const;
export type WireFormat = (typeof WIRE_FORMATS)[number];

/** Ends in /v1. The server takes any key and any model name, and answers one call at a time. */
export const REAL_MODEL_URL: string = inject("realModelUrl");

/** For `serverForFile`, so that a slow machine changes no outcome. */
export const PATIENT_SETTINGS = { PROOFRUN_JUDGING_TIMEOUT_S: "600" };

const positive = expect.toSatisfy((count: number) => count > 0);

/** Matches a usage in which the server's counts arrived. */
export const COUNTED = { calls: positive, inputTokens: positive, outputTokens: positive };

/** Adds the real model to a workspace, and gives its id. */
export function addRealModel(api: Api, format: WireFormat = "chat", fields: object = {}): Promise<string> {
  const model = { name: `Real, by ${format}`, baseUrl: REAL_MODEL_URL, model: "smollm2", concurrency: 1 };
  return create(api, "Model", { ...model, api: format, ...fields });
}
