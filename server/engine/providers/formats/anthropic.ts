import type { JsonObject } from "../../../platform/core/json.ts";
import type { Usage } from "../../../platform/core/usage.ts";
import { writeBody, writeMessages } from "./anthropic-request.ts";
import { assembleMessage } from "./anthropic-stream.ts";
import { argumentsIn, countIn, objectIn, objectsIn, textIn } from "./fields.ts";
import { finishOf, finishProblem } from "./finish.ts";
import type { Prices, Reading, WireFormat } from "./types.ts";
import { usageOf } from "./usage.ts";

/** Anthropic's Messages. */
export const anthropic: WireFormat = {
  api: "anthropic",
  path: "/messages",
  conversationField: "messages",
  toolLoopDefaults: {},
  // Compatible servers speak this version too, and the next one refuses `temperature`.
  headers: (apiKey) => ({ "anthropic-version": "2023-06-01", ...(apiKey && { "x-api-key": apiKey }) }),
  writeBody,
  writeMessages,
  readReply,
  readUsage,
  assemble: assembleMessage,
};

const KNOWN_BLOCKS = new Set(["text", "thinking", "redacted_thinking", "tool_use"]);

function readReply(body: JsonObject, prices: Prices): Reading {
  // This is not the model declining in words: the provider's classifier stopped it, perhaps in mid-sentence.
  const reason = body.stop_reason === "refusal" ? "content_filter" : body.stop_reason;
  const problem = body.error ? { error: body.error } : finishProblem(reason);
  if (problem) return { problem };
  if (!Array.isArray(body.content)) return { problem: { code: "BAD_REPLY", said: JSON.stringify(body) } };

  const blocks = objectsIn(body.content);
  const thoughts = blocks.map((block) => textIn(block.thinking)).filter(Boolean);
  return {
    reply: {
      content: textIn(blocks),
      reasoning: thoughts.join("\n\n") || null,
      refusal: null,
      toolCalls: blocks
        .filter((block) => block.type === "tool_use")
        .map(({ id, name, input }) => ({ id: textIn(id), name: textIn(name), arguments: argumentsIn(input) })),
      otherOutputs: blocks.map(({ type }) => String(type)).filter((type) => !KNOWN_BLOCKS.has(type)),
      truncated: finishOf(reason) === "cut off",
      usage: readUsage(body, prices),
      native: { api: "anthropic", items: blocks },
    },
  };
}

/** Here `input_tokens` counts only what neither came from the cache nor went into it. */
function readUsage(body: JsonObject, prices: Prices): Usage {
  const usage = objectIn(body.usage);
  const uncached = countIn(usage.input_tokens);
  const cacheReads = countIn(usage.cache_read_input_tokens) ?? 0;
  const cacheWrites = countIn(usage.cache_creation_input_tokens) ?? 0;
  const longCacheWrites = countIn(objectIn(usage.cache_creation).ephemeral_1h_input_tokens) ?? 0;
  const input = uncached === null ? null : uncached + cacheReads + cacheWrites;
  return usageOf({ input, output: countIn(usage.output_tokens), cacheReads, cacheWrites, longCacheWrites }, prices);
}
