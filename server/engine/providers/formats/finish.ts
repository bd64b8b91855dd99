import type { Json } from "../../../platform/core/json.ts";
import type { Problem } from "./types.ts";

export type Finish = "whole" | "cut off" | "filtered" | "failed" | "unknown";

/** Gateways pass on the words of the provider behind them, so every format is read with all of them. */
const REASONS: [Finish, RegExp][] = [
  ["whole", /^(?:stop|stop_sequence|end|end_turn|eos|eos_token|completed?|tool[_-]calls?|tool_use|function_call)$/i],
  ["cut off", /^(?:length|model_length|max_tokens|max_output_tokens|model_context_window_exceeded|abort)$/i],
  ["filtered", /^(?:content[_-]filter(?:ed)?|safety|recitation|prohibited_content|guardrail_intervened)$/i],
  ["failed", /^error$/i],
];

/** What a finish reason says of a reply. Some servers give none, which says nothing against it. */
export function finishOf(reason: Json | undefined): Finish {
  if (reason === undefined || reason === null || reason === "") return "whole";
  return REASONS.find(([, words]) => typeof reason === "string" && words.test(reason))?.[0] ?? "unknown";
}

/** Null for a reply that can be read. One that a token limit cut off can be, to show what was attempted. */
export function finishProblem(reason: Json | undefined): Problem | null {
  switch (finishOf(reason)) {
    case "filtered":
      return { code: "CONTENT_FILTERED", said: "the reply was stopped by a filter" };
    case "failed":
      return { code: "MODEL_UNAVAILABLE", said: "the reply ended in an error" };
    case "unknown":
      return { code: "TRUNCATED", said: `its finish reason was ${JSON.stringify(reason)}` };
    default:
      return null;
  }
}
