import { objectIn, textIn } from "../../../engine/providers/formats/fields.ts";
import type { ToolDefinition } from "../../../engine/providers/formats/types.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../platform/core/json.ts";
import { asText } from "../../../platform/core/json-path.ts";
import { stringifyExact } from "../../../platform/core/long-integers.ts";
import type { Sighting } from "./types.ts";

/** What a lenient client would take for a list: a lone value counts as a list of one. */
export function listed(value: Json | undefined): JsonObject[] {
  return [value ?? []].flat().map(objectIn);
}

/** A name or a type that is not a string still counts, since a client may turn it into one. */
export function wordIn(value: Json | undefined): string {
  return asText(value ?? "");
}

export function functionSighting(id: Json | undefined, name: Json | undefined): Sighting {
  return { kind: "function", id: textIn(id), name: wordIn(name) };
}

export function definitionOf({ name, description }: JsonObject, schema: Json | undefined): ToolDefinition {
  return {
    name: textIn(name),
    description: textIn(description) || null,
    parameters: isJsonObject(schema) ? schema : null,
  };
}

/** The text of a message or a result, in any format. */
export function contentIn(value: Json | undefined): string {
  return textIn(value) || textIn(value, "input_text") || textIn(value, "output_text");
}

/** A result that has no text, such as a picture, is kept as JSON. */
export function resultText(value: Json | undefined): string {
  return contentIn(value) || asText(value ?? "");
}

export function namedEvents(events: JsonObject[]): string {
  return events.map((event) => `event: ${event.type}\ndata: ${stringifyExact(event)}\n\n`).join("");
}
