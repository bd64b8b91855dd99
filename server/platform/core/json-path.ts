import { isJsonObject, type Json } from "./json.ts";
import { plainText, stringifyExact } from "./long-integers.ts";

/** The value at a dotted path such as `choices.0.text`, if there is one. An index of -1 is the last item. */
export function valueAt(root: Json | undefined, path: string): Json | undefined {
  let value = root;
  for (const key of path.split(".")) {
    if (Array.isArray(value)) value = /^-?\d+$/.test(key) ? value.at(Number(key)) : undefined;
    else value = isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}

/** A string as it is, and any other value as JSON. */
export function asText(value: Json): string {
  return typeof value === "string" ? plainText(value) : stringifyExact(value);
}
