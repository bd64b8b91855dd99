import { Fault } from "../../platform/core/fault.ts";
import type { ChatReply, ChatRequest, ModelSettings } from "../providers/types.ts";

/** Tokenizers do not join these pieces, so a text has at least about as many tokens as it has of them. */
const PIECE = /\p{L}{1,16}|\p{N}{1,3}|[^\s\p{L}\p{N}]{2,}/gu;
const MARGIN = 0.8;
/** No context window is smaller. A lower count is a placeholder, or leaves out a cached prefix. */
const SMALLEST_WINDOW = 1000;

/**
 * Some servers cut a prompt to their context window and answer as if nothing had happened. Their count of the tokens
 * that they read gives that away, unless the cut was slight.
 */
export function unreadFault(model: ModelSettings, { messages }: ChatRequest, { usage }: ChatReply): Fault | null {
  if (usage.inputTokens < SMALLEST_WINDOW) return null;
  let pieces = 0;
  for (const { content } of messages) for (const _ of content.matchAll(PIECE)) pieces++;
  const fewestTokens = Math.floor(pieces * MARGIN);
  if (usage.inputTokens >= fewestTokens) return null;
  return new Fault(
    "CONTEXT_OVERFLOW",
    `The judge "${model.name}" read only ${usage.inputTokens} tokens of a request that has over ${fewestTokens}, so its ` +
      "server cut the rest. Raise the server's context size, or choose a judge with a larger one.",
  );
}
