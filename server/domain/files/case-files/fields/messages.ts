import type { Message } from "../../../../engine/judging/plugin.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../../platform/core/json.ts";
import { asText } from "../../../../platform/core/json-path.ts";
import { asToolCall, BadValue } from "./values.ts";

const ROLES = new Map<Json | undefined, Message["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  // OpenAI evals writes few-shot turns as system messages with these names.
  ["example_user", "user"],
  ["example_assistant", "assistant"],
]);

export function isChat(value: Json): boolean {
  const items = [value].flat();
  return (
    items.length > 0 &&
    items.every((item) => isJsonObject(item) && "content" in item && ("role" in item || "type" in item))
  );
}

/** A history may hold tool calls and their results, as Proofrun or Chat Completions spells them. */
export function asHistory(value: Json): JsonObject[] {
  return [value].flat().map((item, index): JsonObject => {
    if (!isJsonObject(item)) return { ...asMessage(item, index) };
    const { role, content = null, isError = null } = item;
    if (role === "tool") {
      const toolCallId = item.toolCallId ?? item.tool_call_id ?? null;
      return { role, content: contentOf({ content }), toolCallId, isError };
    }
    const calls = item.toolCalls ?? item.tool_calls;
    if (!Array.isArray(calls) || calls.length === 0) return { ...asMessage(item, index) };
    const toolCalls = calls.map((call) => ({ id: (isJsonObject(call) && call.id) || null, ...asToolCall(call) }));
    return { ...asMessage({ role: role ?? null, content: content ?? "" }, index), toolCalls };
  });
}

function asMessage(item: Json, index: number): Message {
  if (!isJsonObject(item)) throw new BadValue('Must be a JSON list of messages, each {"role": ..., "content": ...}.');
  const example = String(item.name).startsWith("example_") ? ROLES.get(item.name) : undefined;
  const role =
    example ??
    ROLES.get(
      asText(item.role ?? item.type ?? null)
        .trim()
        .toLowerCase(),
    );
  if (!role) throw new BadValue(`Message ${index + 1} must have the role system, user or assistant.`);
  const content = contentOf(item);
  if (content === null) throw new BadValue(`Message ${index + 1} must hold text and nothing else.`);
  return { role, content };
}

/** A chat's last message is the prompt, unless it is the assistant's, as in a fine-tuning file: that is the answer. */
export function splitChat(value: Json): { history: Message[]; input: string; answer: string | undefined } {
  const history = [value].flat().map(asMessage);
  const answer = history.at(-1)?.role === "assistant" ? history.pop()?.content : undefined;
  const prompt = history.pop();
  if (!prompt || prompt.role === "assistant") throw new BadValue("The messages must end with a prompt.");
  return { history, input: prompt.content, answer };
}

function contentOf({ content = null, tool_calls: toolCalls }: JsonObject): string | null {
  if (content === null || (Array.isArray(toolCalls) && toolCalls.length > 0)) return null;
  if (!Array.isArray(content)) return asText(content);
  const parts = content.map((part) => (isJsonObject(part) ? part.text : part));
  return parts.every((part) => typeof part === "string") ? parts.join("\n") : null;
}
