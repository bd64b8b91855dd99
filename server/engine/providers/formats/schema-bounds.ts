import { isJsonObject, type Json, type JsonObject } from "../../../platform/core/json.ts";
import { textIn } from "./fields.ts";

/** The keywords that Claude refuses in the schema of a reply, by whichever API it is reached. */
export const BOUNDS: readonly string[] = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
];

/** Keywords whose value is a schema or a list of them, and those whose value maps names to schemas. */
const SUBSCHEMAS = new Set(["items", "prefixItems", "anyOf", "oneOf", "allOf"]);
const NAMED_SUBSCHEMAS = new Set(["properties", "$defs", "definitions"]);

/** Moves each bound into the description, where the model still reads it. The caller validates the reply as ever. */
export function withoutBounds(schema: JsonObject): JsonObject {
  const plain: JsonObject = {};
  const bounds: string[] = [];
  for (const [keyword, value] of Object.entries(schema)) {
    if (BOUNDS.includes(keyword)) bounds.push(`${keyword}: ${JSON.stringify(value)}`);
    else if (NAMED_SUBSCHEMAS.has(keyword) && isJsonObject(value)) {
      plain[keyword] = Object.fromEntries(Object.entries(value).map(([name, child]) => [name, within(child)]));
    } else plain[keyword] = SUBSCHEMAS.has(keyword) ? within(value) : value;
  }
  if (bounds.length > 0) plain.description = `${textIn(schema.description)} (${bounds.join(", ")})`.trim();
  return plain;
}

function within(value: Json): Json {
  if (Array.isArray(value)) return value.map(within);
  return isJsonObject(value) ? withoutBounds(value) : value;
}
