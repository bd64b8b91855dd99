import { isJsonObject, type Json, type JsonObject } from "../../../../platform/core/json.ts";
import { asText } from "../../../../platform/core/json-path.ts";
import { parseExact } from "../../../../platform/core/long-integers.ts";
import { plainName } from "./columns.ts";
import { parsePythonList } from "./python-list.ts";

/** A value that cannot be read as its field. The caller knows the row and the column. */
export class BadValue extends Error {
  override name = "BadValue";
}

/** Text that is no number is passed on, for the case's schema to refuse. */
export function asNumber(value: Json): Json {
  return typeof value === "string" && /^\s*-?(\d+\.?\d*|\.\d+)\s*$/.test(value) ? Number(value) : value;
}

export function asBoolean(value: Json): boolean {
  const word = plainName(asText(value));
  if (["true", "yes", "y", "1"].includes(word)) return true;
  if (["false", "no", "n", "0"].includes(word)) return false;
  throw new BadValue("Must be true or false.");
}

/** The list or object that a cell spells out in JSON or as a Python list. Any other value comes back as it is. */
export function decoded(value: Json): Json {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  const pythonFirst = /^\s*\[\s*'/.test(value) ? parsePythonList(value) : null;
  if (pythonFirst) return pythonFirst;
  try {
    return parseExact(value) as Json;
  } catch {
    return parsePythonList(value) ?? value;
  }
}

export function asObject(value: Json): JsonObject {
  const object = decoded(value);
  if (isJsonObject(object)) return object;
  throw new BadValue('Must be a JSON object, such as {"name": "value"}.');
}

/** A list, whether real, spelled out in a cell, or joined by `separator`. Blank items are left out. */
export function asList(value: Json, separator: RegExp): Json[] {
  const list = decoded(value);
  if (Array.isArray(list)) return list.filter((item) => item !== null && (typeof item !== "string" || item.trim()));
  if (typeof value !== "string" || (isJsonObject(list) && Object.keys(list).length > 0)) return [list];
  if (/^\s*\[\s*(['"‘’“”]|\{\s*['"])/.test(value)) {
    throw new BadValue("Starts like a list, but is neither JSON nor a Python list of strings. It may be cut off.");
  }
  return value
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

/** promptfoo's comma list, in which `\,` is a comma. */
export function asCommaList(value: Json): string[] {
  return asList(value, /(?<!\\),/).map((item) => asText(item).replaceAll("\\,", ","));
}

/** A name, `{name, arguments}`, or the same as DeepEval, Ragas and OpenAI spell it. */
export function asToolCall(value: Json): JsonObject {
  if (!isJsonObject(value)) return { name: value };
  const call = isJsonObject(value.function) ? value.function : value;
  const given = call.arguments ?? call.inputParameters ?? call.input_parameters ?? call.args ?? null;
  return { name: call.name ?? null, arguments: decoded(given) };
}

export function asMetric(item: Json): Json {
  if (!isJsonObject(item)) return { name: item };
  return { ...item, threshold: asNumber(item.threshold ?? null) };
}
