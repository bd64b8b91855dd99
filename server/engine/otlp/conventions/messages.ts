import { isJsonObject, type Json, type JsonObject } from "../../../platform/core/json.ts";
import { asText } from "../../../platform/core/json-path.ts";
import type { SpanCall, SpanMessage } from "../../traces/span.ts";

const ROLES = new Map<Json | undefined, SpanMessage["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

const CALLS: Json[] = ["tool_call", "tool-call", "tool_use"];
const RESULTS: Json[] = ["tool_call_response", "tool-result", "tool_result"];
const MEDIA: Json[] = ["image", "image_url", "audio", "file", "blob", "uri"];

/**
 * Reads messages that are made of typed parts, as those of all three conventions are. A tool's result becomes a message
 * of its own, and what an assistant says in a row becomes one. Reasoning is left out, and so are the bytes of media.
 */
export function readMessages(list: Json | undefined): SpanMessage[] {
  const messages: SpanMessage[] = [];
  for (const message of objectsIn(list).flatMap(readMessage)) {
    const last = messages.at(-1);
    if (last?.role === "assistant" && message.role === "assistant") {
      last.content = [last.content, message.content].filter(Boolean).join("\n\n");
      if (message.toolCalls) last.toolCalls = (last.toolCalls ?? []).concat(message.toolCalls);
    } else {
      messages.push(message);
    }
  }
  return messages;
}

function readMessage(message: JsonObject): SpanMessage[] {
  const role = ROLES.get(message.role);
  const body = message.parts ?? message.content;
  const parts = typeof body === "string" ? [{ type: "text", text: body }] : objectsIn(body);
  const results = parts.filter(({ type = null }) => RESULTS.includes(type)).map(readResult);
  const toolCalls = parts.filter(({ type = null }) => CALLS.includes(type)).flatMap(readCall);
  const content = parts.flatMap(textOf).join("\n");
  if (role === "tool" && results.length === 0)
    return [readResult({ id: message.tool_call_id ?? null, result: content })];
  if (role === "assistant" && toolCalls.length > 0) return [{ role, content, toolCalls }, ...results];
  return role && role !== "tool" && content.trim() ? [...results, { role, content }] : results;
}

function textOf({ type = "text", text, content }: JsonObject): string[] {
  if (MEDIA.includes(type)) return [`[${type}]`];
  const said = text ?? content;
  return /^(input_|output_)?text$/.test(String(type)) && typeof said === "string" && said ? [said] : [];
}

function readCall(part: JsonObject): SpanCall[] {
  const name = part.name ?? part.toolName;
  const given = asText(part.arguments ?? part.input ?? part.args ?? "");
  return typeof name === "string" && name ? [{ id: idOf(part), name, arguments: given }] : [];
}

function readResult(part: JsonObject): SpanMessage {
  // The AI SDK wraps a result as { type: "json" | "error-text" | ..., value }.
  const { type = "", value } = isJsonObject(part.output) ? part.output : {};
  const content = asText(value ?? part.response ?? part.result ?? part.output ?? part.content ?? "");
  const isError = String(type).startsWith("error") || part.isError === true;
  return { role: "tool", content, toolCallId: idOf(part), ...(isError && { isError }) };
}

function idOf({ id, toolCallId, tool_use_id }: JsonObject): string | undefined {
  return asText(id ?? toolCallId ?? tool_use_id ?? "") || undefined;
}

export function objectsIn(list: Json | undefined): JsonObject[] {
  return [list].flat().filter(isJsonObject);
}

export function said(role: "user" | "assistant", content: string | undefined): SpanMessage[] | undefined {
  return content?.trim() ? [{ role, content }] : undefined;
}
