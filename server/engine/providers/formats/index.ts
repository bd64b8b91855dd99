import { createParser } from "eventsource-parser";
import { isJsonObject, type JsonObject } from "../../../platform/core/json.ts";
import { parseJson } from "../../../platform/outbound/parse-json.ts";
import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import { responses } from "./responses.ts";
import type { Api, Problem, WireFormat } from "./types.ts";

export const FORMATS: Record<Api, WireFormat> = { chat, responses, anthropic };

export type WholeBody = { body: JsonObject; problem?: undefined } | { problem: Problem };

/** The body of a 200, streamed or not. The text may be anything, such as some other site's home page. */
export function wholeBody(format: WireFormat, text: string): WholeBody {
  // Servers label their streams in many ways, so the text decides.
  if (!/^\s*(?:data|event|id|retry)?:/.test(text)) {
    const body = parseJson(text);
    return isJsonObject(body) ? { body } : { problem: { code: "BAD_REPLY", said: text } };
  }
  const events = eventsIn(text);
  if (!events) return { problem: { code: "BAD_REPLY", said: "an event in its stream is not a JSON object" } };
  const body = format.assemble(events);
  return body ? { body } : { problem: { code: "MODEL_UNAVAILABLE", said: "its stream stopped before the end" } };
}

/** The data of each server-sent event. Null if any cannot be read, since a reply with a hole in it is not the reply. */
export function eventsIn(text: string): JsonObject[] | null {
  const data: string[] = [];
  createParser({ onEvent: (event) => data.push(event.data.trim()) }).feed(`${text}\n\n`);
  const events = data.filter((item) => item && item !== "[DONE]").map((item) => parseJson(item));
  return events.every(isJsonObject) ? events : null;
}
