import { passagesIn, toolCallsIn } from "../../engine/generation/endpoint-reply.ts";
import type { ToolCall } from "../../engine/judging/plugin.ts";
import { splitReasoning } from "../../engine/providers/reasoning.ts";
import { Fault } from "../../platform/core/fault.ts";
import { isJsonObject } from "../../platform/core/json.ts";
import { asText } from "../../platform/core/json-path.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import type { Returned } from "./types.ts";

export interface Reading {
  output: string;
  reasoning: string | null;
  retrievedContext: string[] | null;
  /** As the agent reports them. */
  toolCalls: ToolCall[] | null;
}

/** Tells an answer that comes with its retrieved context or its tool calls from an answer that is itself JSON. */
export function readReturned(returned: Returned): Reading {
  const reading = read(returned);
  const { answer, reasoning } =
    parseJson(reading.output) === undefined
      ? splitReasoning(reading.output, { loneClosingTag: false })
      : { answer: reading.output, reasoning: null };
  if (answer.trim()) return { ...reading, output: answer, reasoning };
  throw new Fault("NO_OUTPUT", "The agent gave no answer. A function returns its answer, and a command prints it.");
}

function read(returned: Returned): Omit<Reading, "reasoning"> {
  const plain = (output: string) => ({ output, retrievedContext: null, toolCalls: null });
  if ("text" in returned) return plain(returned.text);
  const value = parseJson(returned.json);
  if (!isJsonObject(value)) return plain(returned.json);

  const contextField = ["retrievedContext", "retrieved_context"].find((field) => field in value) ?? null;
  const callsField = ["toolCalls", "tool_calls"].find((field) => field in value) ?? null;
  if (contextField && !("output" in value)) {
    // Scored whole, the passages would count as part of the answer.
    throw new Fault("BAD_REPLY", `The agent gave "${contextField}" and no "output". Put its answer in "output".`);
  }
  const isWrapped = "output" in value && (contextField || callsField || Object.keys(value).length === 1);
  if (!isWrapped) return plain(returned.json);
  const reported = { output: undefined, reasoning: "", documents: [value] };
  return {
    output: asText(value.output ?? ""),
    retrievedContext: passagesIn(reported, contextField),
    toolCalls: toolCallsIn(reported, callsField),
  };
}
