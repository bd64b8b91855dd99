import { isJsonObject, type Json, type JsonObject } from "../../platform/core/json.ts";
import { valueAt } from "../../platform/core/json-path.ts";
import { addUsage, type Usage } from "../../platform/core/usage.ts";
import { countIn, objectsIn } from "../providers/formats/fields.ts";

/** What providers and frameworks call each figure. */
const INPUT = ["inputTokens", "input_tokens", "promptTokens", "prompt_tokens", "promptTokenCount"];
const OUTPUT = ["outputTokens", "output_tokens", "completionTokens", "completion_tokens", "candidatesTokenCount"];
const TOTAL = ["totalTokens", "total_tokens", "totalTokenCount"];
const COST = ["cost", "totalCost", "total_cost", "cost_usd", "total_cost_usd", "total_price"];

/** A reply's body, or one event of its stream. */
export interface UsageSource {
  json: Json | undefined;
  /** Names the model call that begins here. */
  call?: Json | undefined;
}

/**
 * What a reply says that it spent, or null if it does not say. Within one model call a later figure replaces an earlier
 * one, since streams give running totals. Separate calls add up, as do the items of a list.
 */
export function usageIn(sources: UsageSource[], path: string | null): Usage | null {
  if (path === null) return null;
  const byCall = new Map<Json | undefined, JsonObject[]>();
  let call: Json | undefined;
  for (const source of sources) {
    call = source.call || call;
    const found = valueAt(source.json, path);
    if (Array.isArray(found)) byCall.set(call, objectsIn(found));
    else if (isJsonObject(found)) byCall.set(call, [{ ...byCall.get(call)?.[0], ...withoutNulls(found) }]);
  }
  const usages = [...byCall.values()].flat().map(readUsage);
  return usages.length === 0 ? null : usages.reduce(addUsage);
}

function readUsage(fields: JsonObject): Usage {
  const countOf = (...names: string[]) =>
    names.map((name) => countIn(fields[name])).find((count) => count !== null) ?? 0;
  // Anthropic counts what it cached beside the input, and Gemini its thinking beside the output.
  const inputTokens = countOf(...INPUT) + countOf("cache_read_input_tokens") + countOf("cache_creation_input_tokens");
  const outputTokens = Math.max(countOf(...OUTPUT), inputTokens > 0 ? countOf(...TOTAL) - inputTokens : 0);
  const cost = COST.map((name) => amountIn(fields[name])).find((amount) => amount !== null) ?? null;
  return { calls: 1, inputTokens, outputTokens, cost };
}

/** Dify gives its prices as text. */
function amountIn(value: Json | undefined): number | null {
  const amount = typeof value === "string" && value.trim() ? Number(value) : value;
  return typeof amount === "number" && amount >= 0 && amount < 1e9 ? amount : null;
}

function withoutNulls(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}
