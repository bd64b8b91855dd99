import type { EarlierCall, HistoryMessage } from "../../../../engine/generation/history.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../../platform/core/json.ts";
import { asText } from "../../../../platform/core/json-path.ts";
import { asToolCall, BadValue } from "./values.ts";

const ROLES = new Map<Json | undefined, HistoryMessage["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
  // OpenAI evals writes few-shot turns as system messages with these names.
  ["example_user", "user"],
  ["example_assistant", "assistant"],
]);

const THOUGHTS: Json[] = ["thinking", "redacted_thinking", "reasoning"];
const CONTENT_FIELDS = ["content", "tool_calls", "toolCalls", "function_call", "call_id", "summary"];

export function isChat(value: Json): boolean {
  const items = [value].flat();
  const isMessage = (item: JsonObject) =>
    ("role" in item || "type" in item) && CONTENT_FIELDS.some((field) => field in item);
  return (
    items.some((item) => isJsonObject(item) && "content" in item) &&
    items.every((item) => isJsonObject(item) && isMessage(item))
  );
}

/** Messages with any tool calls and results, as Proofrun, Chat Completions, Responses, Anthropic or LangChain spells them. */
export function asMessages(value: Json): HistoryMessage[] {
  const messages: HistoryMessage[] = [];
  for (const [index, item] of [value].flat().entries()) {
    if (!isJsonObject(item)) throw new BadValue('Must be a JSON list of messages, each {"role": ..., "content": ...}.');
    const openCalls = messages.at(-1)?.toolCalls;
    if (item.type !== "function_call") messages.push(...messagesOf(item, index + 1));
    // Responses lists the calls of one step one by one.
    else if (openCalls) openCalls.push(callOf(item));
    else messages.push({ role: "assistant", content: "", toolCalls: [callOf(item)] });
  }
  return messages;
}

function messagesOf(item: JsonObject, number: number): HistoryMessage[] {
  if (THOUGHTS.includes(item.type ?? null)) return [];
  const example = String(item.name).startsWith("example_") ? ROLES.get(item.name) : undefined;
  const written = asText(item.role ?? item.type ?? null);
  const role = example ?? ROLES.get(written.trim().toLowerCase());
  if (role === "tool" || item.type === "function_call_output") return [resultOf(item, number)];
  if (!role) throw new BadValue(`Message ${number} must have the role system, user, assistant or tool.`);

  const { content = null } = item;
  const parts = Array.isArray(content) ? content : [];
  const typeOf = (part: Json) => (isJsonObject(part) && part.type) || null;
  const ofType = (type: string) => parts.filter((part) => typeOf(part) === type) as JsonObject[];
  const spoken = parts.filter((part) => ![...THOUGHTS, "tool_use", "tool_result"].includes(typeOf(part)));
  const listed = [item.toolCalls ?? item.tool_calls ?? item.function_call ?? []].flat();
  const toolCalls = (listed.length > 0 ? listed : ofType("tool_use")).map(callOf);
  const results = ofType("tool_result").map((part) => resultOf(part, number));
  if (results.length > 0 && spoken.length === 0) return results;
  const text = textOf(Array.isArray(content) ? spoken : (content ?? (toolCalls.length > 0 ? "" : null)), number);
  return [...results, { role, content: text, ...(toolCalls.length > 0 && { toolCalls }) }];
}

function callOf(call: Json): EarlierCall {
  const { name = null, arguments: given = null } = asToolCall(call);
  const { id, call_id: callId = id, input = null } = isJsonObject(call) ? call : ({} as JsonObject);
  const values = (given ?? input) || {};
  if (typeof name !== "string") throw new BadValue("A tool call must have a name.");
  if (!isJsonObject(values))
    throw new BadValue(`The arguments of a call of ${name.slice(0, 60)} must be a JSON object.`);
  return { ...(callId ? { id: asText(callId) } : {}), name, arguments: values };
}

function resultOf(item: JsonObject, number: number): HistoryMessage {
  const id = item.toolCallId ?? item.tool_call_id ?? item.tool_use_id ?? item.call_id;
  const isError = item.isError === true || item.is_error === true || item.status === "error";
  const result = item.content ?? item.output ?? "";
  const isText = Array.isArray(result) && result.every((part) => isJsonObject(part) && "type" in part);
  const content = isText ? textOf(result, number) : asText(result);
  return { role: "tool", content, ...(id ? { toolCallId: asText(id) } : {}), ...(isError && { isError }) };
}

function textOf(content: Json, number: number): string {
  const parts = Array.isArray(content) ? content.map((part) => (isJsonObject(part) ? part.text : part)) : null;
  if (content !== null && !parts) return asText(content);
  if (parts?.every((part) => typeof part === "string")) return parts.join("\n");
  throw new BadValue(`Message ${number} must hold text and nothing else.`);
}
