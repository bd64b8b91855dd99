import type { Json } from "../../../platform/core/json.ts";
import { asText } from "../../../platform/core/json-path.ts";
import { parseJson } from "../../../platform/outbound/parse-json.ts";

export type Attributes = ReadonlyMap<string, Json>;

/** The first of these attributes that has a value, as text. */
export function textAt(attributes: Attributes, ...keys: string[]): string | undefined {
  const value = keys.map((key) => attributes.get(key) ?? "").find((value) => value !== "");
  return value === undefined ? undefined : asText(value);
}

export function countAt(attributes: Attributes, ...keys: string[]): number | undefined {
  const count = Number(textAt(attributes, ...keys));
  return Number.isSafeInteger(count) && count >= 0 ? count : undefined;
}

/** An attribute that holds a structure, as such or as JSON. Undefined when that JSON has been cut off. */
export function structureAt(attributes: Attributes, key: string): Json | undefined {
  const value = attributes.get(key) ?? null;
  return typeof value === "string" ? parseJson(value) : value;
}

/** The items of a list that is spread over attributes, as in `prefix.0.role` and `prefix.1.role`. */
export function itemsAt(attributes: Attributes, prefix: string): Attributes[] {
  const items = new Map<number, Map<string, Json>>();
  for (const [key, value] of attributes) {
    const [, index, field] = (key.startsWith(prefix) && /^\.(\d+)\.(.+)/.exec(key.slice(prefix.length))) || [];
    if (field) items.set(Number(index), (items.get(Number(index)) ?? new Map()).set(field, value));
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}
