import { createParser } from "eventsource-parser";
import { isJsonObject, type Json, type JsonObject } from "../../platform/core/json.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";

/** A JSON string, and the colon that makes it a key. */
const STRINGS = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;

/**
 * The one object of a body, or the object of each event of a stream. Null when clients might disagree about what the
 * text says: when a stream has a line that is no part of an event, or when an object repeats a key.
 */
export function documentsIn(text: string, isStream: boolean): JsonObject[] | null {
  const texts = isStream ? eventDataIn(text) : [text];
  const documents = texts?.map(unambiguousJson);
  return documents?.every(isJsonObject) ? documents : null;
}

function eventDataIn(text: string): string[] | null {
  const data: string[] = [];
  let isClean = true;
  const parser = createParser({
    onEvent: (event) => data.push(event.data.trim()),
    onError() {
      isClean = false;
    },
  });
  parser.feed(`${text}\n\n`);
  return isClean ? data.filter((item) => item && item !== "[DONE]") : null;
}

/** Of two equal keys, `JSON.parse` keeps the last, and other parsers keep the first or merge them. */
function unambiguousJson(text: string): Json | undefined {
  const value = parseJson(text);
  if (value === undefined) return undefined;
  let written = 0;
  for (const [, colon] of text.matchAll(STRINGS)) if (colon) written++;
  return written === countKeys(value) ? value : undefined;
}

function countKeys(value: Json): number {
  if (typeof value !== "object" || value === null) return 0;
  const own = Array.isArray(value) ? 0 : Object.keys(value).length;
  return Object.values(value).reduce((count: number, child) => count + countKeys(child), own);
}
