import { valueAt } from "../../../../platform/core/json-path.ts";
import { objectsIn } from "../../../providers/formats/fields.ts";
import type { Meaning, Protocol } from "./types.ts";

/** OpenAI's Chat Completions. Reasoning comes beside the answer, in fields that differ by server. */
export const openAiChat: Protocol = {
  endsWith: '"data: [DONE]"',
  recognizes: ({ json }) => valueAt(json, "choices.0.delta") !== undefined,
  read({ json, fields }): Meaning {
    if (!Array.isArray(fields.choices)) return {};
    const has = (field: string) => Boolean(valueAt(json, `choices.0.delta.${field}`));
    // Other choices are other answers, and some agents pass on their tools' results as chunks.
    if (valueAt(json, "choices.0.index") || valueAt(json, "choices.0.delta.role") === "tool") return { role: "aside" };
    const thought = has("content") ? undefined : ["reasoning_content", "reasoning"].find(has);
    if (thought) return { call: fields.id, role: "reasoning", textPath: `choices.0.delta.${thought}` };
    return { call: fields.id, textPath: `choices.0.delta.${has("refusal") ? "refusal" : "content"}` };
  },
};

/** OpenAI's Responses. Every kind of output has a `delta`, and then comes whole up to four more times. */
export const openAiResponses: Protocol = {
  endsWith: 'a "response.completed" event',
  recognizes: ({ type, fields }) => type.startsWith("response.") || fields.object === "response",
  read({ type, fields, json }): Meaning {
    // A reply that was not streamed.
    if (fields.object === "response") {
      return { finishReason: valueAt(json, "incomplete_details.reason") ?? fields.status };
    }
    switch (type) {
      case "response.created":
        return { role: "aside", unfinished: true, call: valueAt(json, "response.id") };
      case "response.output_text.delta":
      case "response.refusal.delta":
      case "response.reasoning_text.delta":
      case "response.reasoning_summary_text.delta":
        return { textPath: "delta" };
      case "response.output_text.done":
        return { role: "repeat", textPath: "text" };
      case "response.content_part.done":
        return { role: valueAt(json, "part.type") === "output_text" ? "repeat" : "aside" };
      case "response.output_item.done":
        return { role: valueAt(json, "item.type") === "message" ? "repeat" : "aside" };
      case "response.completed": {
        const calls = objectsIn(valueAt(json, "response.output")).some((item) => item.type === "function_call");
        const finishReason = valueAt(json, "response.status");
        // An agent that runs the calls goes on with another response.
        return { unfinished: false, finishReason, end: calls ? "provisional" : "final" };
      }
      case "response.incomplete":
        return { finishReason: valueAt(json, "response.incomplete_details.reason") };
      default:
        return type.startsWith("response.") ? { role: "aside" } : {};
    }
  },
};
