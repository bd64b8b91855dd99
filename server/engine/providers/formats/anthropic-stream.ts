import type { Json, JsonObject } from "../../../platform/core/json.ts";
import { parseJson } from "../../../platform/outbound/parse-json.ts";
import { objectIn, objectsIn, textIn } from "./fields.ts";

/** Joins the events of a message, which ends at `message_stop`. */
export function assembleMessage(events: JsonObject[]): JsonObject | null {
  let message: JsonObject = {};
  const blocks: JsonObject[] = [];
  const open = new Map<Json | undefined, JsonObject>();
  for (const event of events) {
    switch (event.type) {
      case "message_start":
        message = objectIn(event.message);
        blocks.push(...objectsIn(message.content));
        break;
      case "content_block_start": {
        const block = { ...objectIn(event.content_block) };
        blocks.push(block);
        open.set(event.index, block);
        break;
      }
      case "content_block_delta":
        addDelta(open.get(event.index) ?? {}, objectIn(event.delta));
        break;
      case "message_delta": {
        // These counts are totals so far, and null where they have not changed.
        const counts = Object.entries(objectIn(event.usage)).filter(([, count]) => count !== null);
        const usage = { ...objectIn(message.usage), ...Object.fromEntries(counts) };
        message = { ...message, ...objectIn(event.delta), usage };
        break;
      }
      case "message_stop":
        return { ...message, content: blocks.map(withInput) };
      default:
        if (event.error) return event;
    }
  }
  return null;
}

function addDelta(block: JsonObject, delta: JsonObject): void {
  for (const field of ["text", "thinking", "signature", "partial_json"]) {
    if (typeof delta[field] === "string") block[field] = textIn(block[field]) + delta[field];
  }
  if (delta.citation) block.citations = [...objectsIn(block.citations), delta.citation];
}

/** Arguments that were cut off stay as text, to show what was attempted. */
function withInput({ partial_json: written, ...block }: JsonObject): JsonObject {
  return written ? { ...block, input: parseJson(textIn(written)) ?? written } : block;
}
