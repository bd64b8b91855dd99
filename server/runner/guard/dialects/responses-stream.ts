import { objectsIn, textIn } from "../../../engine/providers/formats/fields.ts";
import type { JsonObject } from "../../../platform/core/json.ts";
import { namedEvents } from "./parts.ts";

/** Clients differ in which events they read, so each piece is sent both as a delta and whole. */
export function writeStream(response: JsonObject): string {
  const begun = { ...response, status: "in_progress", output: [], usage: null };
  const events: JsonObject[] = [
    { type: "created", response: begun },
    { type: "in_progress", response: begun },
    ...objectsIn(response.output).flatMap(eventsOfItem),
    { type: "completed", response },
  ];
  return namedEvents(
    events.map((event, sequence_number) => ({ ...event, type: `response.${event.type}`, sequence_number })),
  );
}

function eventsOfItem(item: JsonObject, output_index: number): JsonObject[] {
  const { empty, filling } = inPieces(item);
  return [
    { type: "output_item.added", output_index, item: { ...item, ...empty } },
    ...filling.map((event) => ({ ...event, output_index, item_id: item.id ?? "" })),
    { type: "output_item.done", output_index, item },
  ];
}

/** How an item differs when it is first announced, and the events that then fill it. */
function inPieces(item: JsonObject): { empty: JsonObject; filling: JsonObject[] } {
  switch (item.type) {
    case "function_call":
      return {
        empty: { arguments: "", status: "in_progress" },
        filling: written("function_call_arguments", "arguments", item),
      };
    case "message":
      return {
        empty: { content: [], status: "in_progress" },
        filling: objectsIn(item.content).flatMap((part, content_index) =>
          eventsOfPart("content_part", textIn(part.type), part, { content_index, logprobs: [] }),
        ),
      };
    case "reasoning":
      return {
        empty: { summary: [] },
        filling: objectsIn(item.summary).flatMap((part, summary_index) =>
          eventsOfPart("reasoning_summary_part", "reasoning_summary_text", part, { summary_index }),
        ),
      };
    default:
      return { empty: {}, filling: [] };
  }
}

function eventsOfPart(partKind: string, textKind: string, part: JsonObject, place: JsonObject): JsonObject[] {
  const field = part.type === "refusal" ? "refusal" : "text";
  const events: JsonObject[] = [
    { type: `${partKind}.added`, part: { ...part, [field]: "" } },
    ...written(textKind, field, part),
    { type: `${partKind}.done`, part },
  ];
  return events.map((event) => ({ ...event, ...place }));
}

function written(kind: string, field: string, holder: JsonObject): JsonObject[] {
  const text = textIn(holder[field]);
  return [
    { type: `${kind}.delta`, delta: text },
    { type: `${kind}.done`, [field]: text },
  ];
}
