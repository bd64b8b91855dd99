import type { Json, JsonObject } from "../../../../platform/core/json.ts";
import { valueAt } from "../../../../platform/core/json-path.ts";
import { objectIn } from "../../../providers/formats/fields.ts";
import type { Meaning, Protocol } from "./types.ts";

/** Version 1 wraps each payload in a field of this name. Version 0.3 gives it a `kind`. */
const WRAPPERS = { task: "task", message: "message", statusUpdate: "status-update", artifactUpdate: "artifact-update" };

/** A2A, over JSON-RPC or REST. The answer is a task's artifacts, or else its last message. */
export const a2a: Protocol = {
  endsWith: "a message, or a task that is completed or needs input",
  recognizes: ({ fields }) => payloadOf(fields) !== null,
  read({ fields }): Meaning {
    const found = payloadOf(fields);
    if (!found) return {};
    const { kind, payload, path } = found;
    if (kind === "artifact-update") {
      const part = valueAt(payload, "artifact.artifactId") ?? "";
      return { role: payload.append ? "piece" : "replacement", textPath: `${path}artifact.parts`, part };
    }
    if (kind === "message") {
      return /user/i.test(String(payload.role)) ? { role: "aside" } : { textPath: `${path}parts`, end: "provisional" };
    }

    const state = String(valueAt(payload, "status.state"))
      .replace(/^TASK_STATE_/, "")
      .replace("_", "-")
      .toLowerCase();
    if (state === "submitted" || state === "working") return { role: "aside", unfinished: true };
    const textPath = path + (valueAt(payload, "artifacts.0") ? "artifacts" : "status.message.parts");
    const failed = state !== "completed" && state !== "input-required";
    return { role: "repeat", textPath, failed, unfinished: false, end: "final" };
  },
};

function payloadOf(fields: JsonObject): { kind: Json; payload: JsonObject; path: string } | null {
  const [body, path] = fields.jsonrpc ? [objectIn(fields.result), "result."] : [fields, ""];
  if (fields.jsonrpc && body.kind && Object.values(WRAPPERS).includes(String(body.kind))) {
    return { kind: body.kind, payload: body, path };
  }
  for (const [wrapper, kind] of Object.entries(WRAPPERS)) {
    const payload = objectIn(body[wrapper]);
    // Other servers have a `message` or a `task` too.
    const hasState = String(valueAt(payload, "status.state")).startsWith("TASK_STATE_");
    const isOwn = hasState || valueAt(payload, "artifact.parts") || (payload.messageId && payload.parts);
    if (isOwn) return { kind, payload, path: `${path}${wrapper}.` };
  }
  return null;
}
