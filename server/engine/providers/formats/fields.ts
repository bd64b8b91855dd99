import { isJsonObject, type Json, type JsonObject } from "../../../platform/core/json.ts";
import { stringifyExact } from "../../../platform/core/long-integers.ts";
import type { ToolDefinition } from "./types.ts";

export function objectIn(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function objectsIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.map(objectIn) : [];
}

/** Text is a string or a list of parts, of which only those of `type` count. */
export function textIn(value: Json | undefined, type = "text"): string {
  if (typeof value === "string") return value;
  return objectsIn(value)
    .map((part) => (part.type === type && typeof part.text === "string" ? part.text : ""))
    .join("");
}

/** No call uses a hundred million tokens, and a sum of such counts might not be storable. */
export function countIn(value: Json | undefined): number | null {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value < 1e8 ? value : null;
}

/** A call's arguments as text, though some servers send them parsed. */
export function argumentsIn(value: Json | undefined): string {
  return typeof value === "string" ? value : stringifyExact(value ?? {});
}

/** Leaves out the fields that are undefined. */
export function present(fields: Record<string, Json | undefined>): JsonObject {
  const object: JsonObject = {};
  for (const [name, value] of Object.entries(fields)) if (value !== undefined) object[name] = value;
  return object;
}

/** A tool's name, description and schema. `schemaField` is what the format calls the last. */
export function toolFields({ name, description, parameters }: ToolDefinition, schemaField: string): JsonObject {
  const schema = parameters ?? { type: "object", properties: {} };
  return present({ name, description: description ?? undefined, [schemaField]: schema });
}
