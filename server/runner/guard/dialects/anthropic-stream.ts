import { argumentsIn, objectsIn, textIn } from "../../../engine/providers/formats/fields.ts";
import type { JsonObject } from "../../../platform/core/json.ts";
import { namedEvents } from "./parts.ts";

export function writeStream(message: JsonObject): string {
  const { content, stop_reason = null, stop_sequence = null, usage = {} } = message;
  return namedEvents([
    { type: "message_start", message: { ...message, content: [], stop_reason: null, stop_sequence: null } },
    ...objectsIn(content).flatMap(eventsOfBlock),
    { type: "message_delta", delta: { stop_reason, stop_sequence }, usage },
    { type: "message_stop" },
  ]);
}

function eventsOfBlock(block: JsonObject, index: number): JsonObject[] {
  const { empty, deltas } = inPieces(block);
  return [
    { type: "content_block_start", index, content_block: { ...block, ...empty } },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

/** How a block differs when it starts, and the deltas that then fill it. Clients read text only from deltas. */
function inPieces(block: JsonObject): { empty: JsonObject; deltas: JsonObject[] } {
  const delta = (field: string) => ({ type: `${field}_delta`, [field]: textIn(block[field]) });
  if (block.type === "text") return { empty: { text: "" }, deltas: [delta("text")] };
  if (block.type === "thinking") {
    return { empty: { thinking: "", signature: "" }, deltas: [delta("thinking"), delta("signature")] };
  }
  if (block.input === undefined) return { empty: {}, deltas: [] };
  return { empty: { input: {} }, deltas: [{ type: "input_json_delta", partial_json: argumentsIn(block.input) }] };
}
