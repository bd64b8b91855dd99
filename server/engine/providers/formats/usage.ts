import type { Json, JsonObject } from "../../../platform/core/json.ts";
import type { Usage } from "../../../platform/core/usage.ts";
import { countIn, objectIn } from "./fields.ts";
import type { Prices } from "./types.ts";

/** A count is null when the server did not give it. */
export interface Tokens {
  /** Includes what was read from a cache or written to one. */
  input: number | null;
  /** Includes thinking. */
  output: number | null;
  cacheReads: number;
  cacheWrites: number;
  /** Those of the writes that are kept for an hour. */
  longCacheWrites: number;
}

/** What Anthropic charges for writing to its cache, on top of the input price and as a share of it. */
const WRITE_SURCHARGE = 0.25;
const LONG_WRITE_SURCHARGE = 1;

export function usageOf(tokens: Tokens, { inputPrice, outputPrice, cachedInputPrice }: Prices): Usage {
  const { input, output, cacheWrites, longCacheWrites } = tokens;
  const counted = { calls: 1, inputTokens: input ?? 0, outputTokens: output ?? 0 };
  if (input === null || output === null || inputPrice === null || outputPrice === null)
    return { ...counted, cost: null };

  const cached = Math.min(tokens.cacheReads, input);
  const surcharge =
    Math.max(cacheWrites - longCacheWrites, 0) * WRITE_SURCHARGE + longCacheWrites * LONG_WRITE_SURCHARGE;
  const inputCost = (input - cached + surcharge) * inputPrice + cached * (cachedInputPrice ?? inputPrice);
  return { ...counted, cost: (inputCost + output * outputPrice) / 1e6 };
}

/** Reads the `usage` of either of OpenAI's formats, which differ only in what they call the two sides. */
export function openAiTokens(given: Json | undefined, inputField: string, outputField: string): Tokens {
  const usage = objectIn(given);
  const input = countIn(usage[inputField]);
  const details = objectIn(usage[`${inputField}_details`]);
  return {
    input,
    output: outputWithThinking(usage, outputField, input),
    // DeepSeek has a field of its own.
    cacheReads: countIn(details.cached_tokens) ?? countIn(usage.prompt_cache_hit_tokens) ?? 0,
    cacheWrites: countIn(details.cache_write_tokens) ?? 0,
    longCacheWrites: 0,
  };
}

/** OpenAI counts thinking as part of the output. Gemini and xAI charge for it as output, but count it beside. */
function outputWithThinking(usage: JsonObject, outputField: string, input: number | null): number | null {
  const output = countIn(usage[outputField]);
  if (output === null) return null;
  const thinking = countIn(objectIn(usage[`${outputField}_details`]).reasoning_tokens) ?? 0;
  const restOfTotal = input === null ? 0 : (countIn(usage.total_tokens) ?? 0) - input;
  return Math.max(thinking > output ? output + thinking : output, restOfTotal);
}
