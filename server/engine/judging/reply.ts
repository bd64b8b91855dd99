import { jsonrepair } from "jsonrepair";
import { isJsonObject, type Json, type JsonObject } from "../../platform/core/json.ts";
import { splitReasoning } from "../providers/reasoning.ts";

/** A problem completes the sentence "The reply was unusable: ...". */
export type Reading<T> = { value: T; problem?: undefined } | { problem: string };

/** Far above any honest verdict, and low enough that reading one cannot stall the server. */
const MAX_LENGTH = 100_000;

const CUT_OFF = { problem: "its JSON object is cut off" };
const INVALID = { problem: "its JSON is not valid" };

/** What may follow a verdict: punctuation, closing tags, and end-of-turn tokens that a server failed to remove. */
const WRAPPING = /<\/\w+>|<[|｜][\w▁]+[|｜]>|<end_of_turn>|[\s`~*_.,;\]})-]/g;

/**
 * Finds the one JSON object in a judge's reply. Valid JSON is taken as it is. Otherwise reasoning, fences and a
 * lead-in are set aside, and slips of syntax are repaired, but an object that is never closed is never completed.
 * An object that words follow may be a draft which those words take back, so it is no verdict.
 * `material` is what the judge was shown: an object that stands in it was planted there, and is no verdict.
 */
export function findObject(content: string, material: string): Reading<JsonObject> {
  const found = parseObject(content) ? { value: content } : extractObject(splitReasoning(content).answer);
  if (found.problem !== undefined) return found;
  if (material.includes("{") && skeleton(material).includes(skeleton(found.value))) {
    return { problem: "it repeats JSON from the material being judged" };
  }
  const json = parseObject(found.value) ? found.value : repaired(found.value);
  const value = parseObject(json);
  if (!value) return INVALID;
  // JSON.parse keeps the last of two equal keys, which would let a second verdict overwrite the first.
  return keysWritten(json) === keysIn(value) ? { value } : { problem: "its JSON gives the same key twice" };
}

function extractObject(text: string): Reading<string> {
  if (!text.trim()) return { problem: "it is empty" };
  if (text.length > MAX_LENGTH) return { problem: "it is far too long" };
  const objects = new Set<string>();
  let rest = "";
  // A brace that no key follows is prose, such as "{name}".
  const opening = /\{\s*(?:["'“]|\w+\s*:|$)/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfObject(text, match.index);
    if (end === undefined) return CUT_OFF;
    objects.add(text.slice(match.index, end));
    opening.lastIndex = end;
    rest = text.slice(end);
  }
  const [value] = objects;
  if (value === undefined) return { problem: "it holds no JSON object" };
  if (objects.size > 1) return { problem: "it holds more than one JSON object" };
  return rest.replace(WRAPPING, "") ? { problem: "it goes on after its JSON object" } : { value };
}

const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", "“": "”" };

function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  let closingQuote: string | undefined;
  for (let index = start; index < text.length; index++) {
    const char = text.charAt(index);
    if (closingQuote) {
      if (char === "\\") index++;
      else if (char === closingQuote) closingQuote = undefined;
    } else if (char === "{") depth++;
    else if (char === "}" && --depth === 0) return index + 1;
    else closingQuote = CLOSING_QUOTES[char];
  }
  return undefined;
}

function parseObject(text: string): JsonObject | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function repaired(text: string): string {
  try {
    return jsonrepair(text);
  } catch {
    return text;
  }
}

/** What stays the same when JSON is copied with other spacing or quoting. */
function skeleton(text: string): string {
  return text.replace(/[\s"'\\]+/g, "");
}

/** In valid JSON, each colon outside a string follows a key. */
function keysWritten(json: string): number {
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/g, "").split(":").length - 1;
}

function keysIn(object: JsonObject): number {
  let keys = 0;
  const values: Json[] = [object];
  for (const value of values) {
    if (isJsonObject(value)) keys += Object.keys(value).length;
    if (typeof value === "object" && value !== null) for (const child of Object.values(value)) values.push(child);
  }
  return keys;
}
