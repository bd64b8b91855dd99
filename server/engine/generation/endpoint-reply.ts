import { Fault } from "../../platform/core/fault.ts";
import { isJsonObject, type Json } from "../../platform/core/json.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import type { ToolCall } from "../judging/plugin.ts";
import type { EventStream } from "./event-stream.ts";
import { asText, valueAt } from "./path.ts";
import type { Endpoint } from "./types.ts";

/** What a reply holds at the endpoint's paths. */
export interface Reported {
  /** Undefined when there is nothing at the path. */
  output: string | undefined;
  /** The JSON documents in which to look for everything else: the body, or each event. */
  documents: Json[];
}

export function readBody(text: string, { outputPath }: Endpoint): Reported {
  const json = parseJson(text);
  const documents = json === undefined ? [] : [json];
  if (outputPath === null) return { output: text, documents };
  const value = valueAt(json, outputPath);
  return { output: value === undefined ? undefined : asText(value ?? ""), documents };
}

/** The answer is the events' pieces joined. The closing event often repeats it, so that counts only if it is alone. */
export function readEvents({ events, end }: EventStream, { outputPath }: Endpoint): Reported {
  const documents = [...events, end].flatMap((event) => (event?.json === undefined ? [] : [event.json]));
  if (outputPath === null) return { output: events.map(({ data }) => data).join(""), documents };
  const pieces = events.map(({ json }) => valueAt(json, outputPath)).filter((piece) => piece !== undefined);
  const last = valueAt(end?.json, outputPath);
  if (pieces.length === 0 && last === undefined) return { output: undefined, documents };
  return { output: pieces.map((piece) => asText(piece ?? "")).join("") || asText(last ?? ""), documents };
}

/** Whether a reply in OpenAI's shape says that a token limit cut it off. */
export function isCutOff({ documents }: Reported): boolean {
  return documents.some((document) => valueAt(document, "choices.0.finish_reason") === "length");
}

/** Null when the reply does not say, which is not the same as none. */
export function toolCallsIn({ documents }: Reported, path: string | null): ToolCall[] | null {
  const items = itemsAt(documents, path);
  if (!items) return null;

  const calls: { name: Json | undefined; given: Json }[] = [];
  const byIndex = new Map<Json | undefined, (typeof calls)[number]>();
  for (const item of items) {
    const outer = isJsonObject(item) ? item : { name: item };
    const fields = isJsonObject(outer.function) ? outer.function : outer;
    const name = fields.name ?? fields.toolName ?? fields.tool;
    const given = fields.arguments ?? fields.args ?? fields.input ?? "";
    // OpenAI's streams send the name first and the arguments in pieces, tied together by `index`.
    const begun = name || outer.index === undefined ? undefined : byIndex.get(outer.index);
    if (begun) begun.given = asText(begun.given) + asText(given);
    else {
      const call = { name, given };
      calls.push(call);
      byIndex.set(outer.index, call);
    }
  }

  return calls.map(({ name, given }) => {
    if (typeof name !== "string" || !name) {
      throw new Fault(
        "BAD_REPLY",
        `A tool call at "${path}" in the reply has no name. Report each as {"name": ..., "arguments": {...}}, or correct the path.`,
      );
    }
    return { name, arguments: typeof given === "string" ? (parseJson(given.trim() || "{}") ?? given) : given };
  });
}

/** Each passage is a string, or an object with its text under one of the usual names. Any other object is kept whole. */
export function passagesIn({ documents }: Reported, path: string | null): string[] | null {
  const textOf = (item: Json) =>
    asText(isJsonObject(item) ? (item.text ?? item.content ?? item.page_content ?? item.pageContent ?? item) : item);
  return itemsAt(documents, path)?.map(textOf) ?? null;
}

function itemsAt(documents: Json[], path: string | null): Json[] | null {
  if (path === null) return null;
  const found = documents.map((document) => valueAt(document, path) ?? null).filter((value) => value !== null);
  return found.length === 0 ? null : found.flatMap((value) => (Array.isArray(value) ? value : [value]));
}
