import { createHash } from "node:crypto";
import { stringify } from "safe-stable-stringify";

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Objects may have more keys than wanted, at any depth. Lists must have the same length and order. */
export function includesJson(actual: Json | undefined, wanted: Json): boolean {
  if (typeof wanted !== "object" || wanted === null) return actual === wanted;
  if (Array.isArray(wanted)) {
    return (
      Array.isArray(actual) && actual.length === wanted.length && wanted.every((v, i) => includesJson(actual[i], v))
    );
  }
  if (!isJsonObject(actual)) return false;
  return Object.entries(wanted).every(([key, value]) => Object.hasOwn(actual, key) && includesJson(actual[key], value));
}

/** A digest that is the same for equal values, whatever the order of their keys. */
export function fingerprint(value: unknown): string {
  return createHash("sha256")
    .update(stringify(value) ?? "")
    .digest("base64url")
    .slice(0, 22);
}

/** JSON that Postgres accepts: U+0000 and lone surrogates, which it cannot store, become U+FFFD. */
export function storableJson(value: unknown): string {
  // JSON.stringify escapes exactly those characters. An escaped backslash is matched only to step over it.
  return JSON.stringify(value).replace(/\\(?:\\|u0000|ud[89a-f][0-9a-f]{2})/g, (found) =>
    found === "\\\\" ? found : "\ufffd",
  );
}
