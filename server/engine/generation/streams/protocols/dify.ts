import { valueAt } from "../../../../platform/core/json-path.ts";
import type { Meaning, Protocol } from "./types.ts";

const OWN_EVENTS = /^(?:agent_(?:message|thought)|message_(?:end|replace)|text_(?:chunk|replace)|workflow_\w+)$/;

/** Dify's chat apps, agents and workflows. The kind of an event is its `event` field. */
export const dify: Protocol = {
  endsWith: 'a "message_end" or "workflow_finished" event',
  recognizes: ({ fields }) =>
    OWN_EVENTS.test(String(fields.event)) || (fields.event === "message" && "answer" in fields),
  read({ fields, json }): Meaning {
    switch (fields.event) {
      case "message":
      case "agent_message":
        return { textPath: "answer" };
      case "text_chunk":
        return { textPath: "data.text" };
      // Moderation withdraws what was sent.
      case "message_replace":
        return { role: "replacement", textPath: "answer" };
      case "text_replace":
        return { role: "replacement", textPath: "data.text" };
      case "agent_thought":
        return { role: "aside" };
      case "message_end":
        return { end: "final" };
      case "workflow_finished": {
        const failed = !/^(?:partial-)?succeeded$/.test(String(valueAt(json, "data.status") ?? "succeeded"));
        // A chat app's workflow is followed by its moderation and its `message_end`.
        return { role: "repeat", failed, end: "provisional" };
      }
      default:
        // Each node has `outputs`, as the workflow does.
        return /^(?:node|iteration|loop|workflow)_/.test(String(fields.event)) ? { role: "aside" } : {};
    }
  },
};
