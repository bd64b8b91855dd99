import { valueAt } from "../../../../platform/core/json-path.ts";
import type { Meaning, Protocol } from "./types.ts";

/** Anthropic's Messages. */
export const anthropic: Protocol = {
  endsWith: 'a "message_stop" event',
  recognizes: ({ type, fields }) =>
    type.startsWith("content_block_") || (type === "message_start" && "message" in fields),
  read({ type, json }): Meaning {
    switch (type) {
      case "message_start":
        return { role: "aside", unfinished: true, call: valueAt(json, "message.id") };
      case "content_block_start":
      case "content_block_stop":
        return { role: "aside" };
      case "content_block_delta":
        if (valueAt(json, "delta.thinking") !== undefined) return { role: "reasoning", textPath: "delta.thinking" };
        return valueAt(json, "delta.text") === undefined ? { role: "aside" } : { textPath: "delta.text" };
      case "message_delta":
        return { role: "aside", finishReason: valueAt(json, "delta.stop_reason") };
      case "message_stop":
        return { unfinished: false };
      default:
        return {};
    }
  },
};
