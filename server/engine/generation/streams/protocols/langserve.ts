import { isJsonObject, type Json } from "../../../../platform/core/json.ts";
import { valueAt } from "../../../../platform/core/json-path.ts";
import { objectIn } from "../../../providers/formats/fields.ts";
import type { Meaning, Protocol } from "./types.ts";

/** LangServe's `/stream` and `/stream_events`. Its `end` event has no data. */
export const langServe: Protocol = {
  endsWith: 'an "end" event',
  // LangChain's JSON parsers do.
  mayResend: true,
  recognizes: ({ name, json, fields }) =>
    (name === "metadata" && "run_id" in fields) ||
    (name === "data" && (typeof json === "string" || "response_metadata" in fields || "run_id" in fields)),
  read({ name, json, fields }): Meaning {
    if (name !== "data") return {};
    if (typeof json === "string") return { textPath: "" };
    if (fields.event === "on_chat_model_stream") return readMessage(valueAt(json, "data.chunk"), "data.chunk.content");
    if (String(fields.event).startsWith("on_")) {
      // Every runnable around the model passes the same text on. Only the outermost one's is the answer.
      const isOutermost =
        valueAt(json, "parent_ids.0") === undefined && /^on_chain_(?:stream|end)$/.test(`${fields.event}`);
      return { role: isOutermost ? "repeat" : "aside" };
    }
    return isJsonObject(fields.response_metadata) ? readMessage(json, "content") : {};
  },
};

function readMessage(message: Json | undefined, textPath: string): Meaning {
  const { type, response_metadata: metadata } = objectIn(message);
  if (/^(?:tool|human|system)/i.test(String(type))) return { role: "aside" };
  const { finish_reason, stop_reason, done_reason } = objectIn(metadata);
  return { textPath, finishReason: finish_reason ?? stop_reason ?? done_reason };
}
