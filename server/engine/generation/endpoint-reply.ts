import { Fault } from "../../platform/core/fault.ts";
import { isJsonObject, type Json, type JsonObject } from "../../platform/core/json.ts";
import { asText, valueAt } from "../../platform/core/json-path.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import type { ToolCall } from "../judging/plugin.ts";
import { type CannedResult, failedResult } from "./canned-result.ts";
import type { EndpointReply } from "./endpoint-call.ts";
import { answerText, streamText } from "./streams/text.ts";
import type { Endpoint } from "./types.ts";

/** What a reply holds at the endpoint's paths. */
export interface Reported {
  /** Undefined when there is nothing at the path. */
  output: string | undefined;
  /** What a stream marked as reasoning. */
  reasoning: string;
  /** The JSON documents in which to look for everything else: the body, or each event. */
  documents: Json[];
}

export function readReply({ text, stream }: EndpointReply, { outputPath }: Endpoint): Reported {
  if (stream) {
    const { answer, reasoning } = streamText(stream, outputPath);
    return { output: answer, reasoning, documents: stream.events.map(({ json }) => json ?? null) };
  }
  const json = parseJson(text);
  const output = outputPath === null ? text : answerText(valueAt(json, outputPath));
  return { output, reasoning: "", documents: [json ?? null] };
}

/** A call as an agent reports it. It need not say what the call was answered with. */
export interface ReportedCall extends ToolCall {
  result?: CannedResult;
}

/** Null when the reply does not say, which is not the same as none. */
export function toolCallsIn({ documents }: Reported, path: string | null): ReportedCall[] | null {
  const items = itemsAt(documents, path);
  if (!items) return null;

  const calls: { name: Json | undefined; given: Json; result?: CannedResult }[] = [];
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
      const call = { name, given, result: resultIn(outer) };
      calls.push(call);
      byIndex.set(outer.index, call);
    }
  }

  return calls.map(({ name, given, result }) => {
    if (typeof name !== "string" || !name) {
      throw new Fault(
        "BAD_REPLY",
        `A tool call at "${path}" in the reply has no name. Report each as {"name": ..., "arguments": {...}}, or correct the path.`,
      );
    }
    const parsed = typeof given === "string" ? (parseJson(given.trim() || "{}") ?? given) : given;
    return { name, arguments: parsed, ...(result && { result }) };
  });
}

function resultIn({ error, result, output }: JsonObject): CannedResult | undefined {
  if (error) return failedResult(asText(error === true ? (result ?? output ?? "") : error));
  const given = result ?? output ?? null;
  return given === null ? undefined : { content: asText(given) };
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
