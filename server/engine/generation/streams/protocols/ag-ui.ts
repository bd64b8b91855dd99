import { valueAt } from "../../../../platform/core/json-path.ts";
import type { Meaning, Protocol } from "./types.ts";

/** AG-UI. Reasoning, tool arguments and changes of state all come in a field named `delta`, as the answer does. */
export const agUi: Protocol = {
  endsWith: "a RUN_FINISHED event",
  recognizes: ({ type }) => /^(?:RUN|TEXT_MESSAGE|TOOL_CALL|REASONING|THINKING)_[A-Z_]+$/.test(type),
  read({ type, fields, json }): Meaning {
    const role = (fields.role ?? "assistant") === "assistant" ? "piece" : "aside";
    switch (type) {
      case "RUN_STARTED":
        return { role: "aside", unfinished: true };
      case "TEXT_MESSAGE_START":
      case "TEXT_MESSAGE_CONTENT":
      case "TEXT_MESSAGE_CHUNK":
        return { role, textPath: "delta", part: fields.messageId };
      case "REASONING_MESSAGE_CONTENT":
      case "REASONING_MESSAGE_CHUNK":
      case "THINKING_TEXT_MESSAGE_CONTENT":
        return { textPath: "delta" };
      case "MESSAGES_SNAPSHOT":
        // It holds the whole conversation, in which only a last message by the assistant can be this answer.
        if (valueAt(json, "messages.-1.role") !== "assistant") return { role: "aside" };
        return { role: "repeat", textPath: "messages.-1.content", part: valueAt(json, "messages.-1.id") };
      case "STATE_DELTA":
        return { role: "aside" };
      case "RUN_FINISHED":
        // An interrupt is the agent waiting for its user, which a case may well expect.
        return { unfinished: false, failed: valueAt(json, "outcome.type") === "cancelled" };
      default:
        return {};
    }
  },
};
