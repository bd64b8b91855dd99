/** OpenInference, the convention of Arize Phoenix and its instrumentations. */
import { isJsonObject, type JsonObject } from "../../../platform/core/json.ts";
import { parseJson } from "../../../platform/outbound/parse-json.ts";
import type { SpanContent } from "../../traces/span.ts";
import { type Attributes, countAt, itemsAt, textAt } from "./attributes.ts";
import { readMessages, said } from "./messages.ts";

/** Stands for content that the app has been told to hide. */
const HIDDEN = "__REDACTED__";

export function readOpenInference(attributes: Attributes, spanName: string): SpanContent | undefined {
  const kind = textAt(attributes, "openinference.span.kind");
  if (kind === undefined) return undefined;
  switch (kind.toUpperCase()) {
    case "LLM":
      return modelSpan(attributes);
    case "TOOL":
      return toolSpan(attributes, spanName);
    case "RETRIEVER":
      return { kind: "RETRIEVAL", passages: listed(attributes, "retrieval.documents", "document.content") };
    case "CHAIN":
    case "AGENT":
      return requestSpan(attributes);
    default:
      return { kind: "AGENT" };
  }
}

/** A step's input and output are often a framework's whole state. Only text, or one field of text, is what was said. */
export function requestSpan(attributes: Attributes): SpanContent {
  const plain = (key: string, fields: string[]) => {
    const text = shown(attributes, key);
    if (!text || !/^\s*[[{]/.test(text)) return text;
    const value = text.length < 100_000 ? parseJson(text) : undefined;
    return isJsonObject(value)
      ? fields.map((field) => value[field]).find((said) => typeof said === "string")
      : undefined;
  };
  return {
    kind: "AGENT",
    input: said("user", plain("input.value", ["input", "question", "query"])),
    output: said("assistant", plain("output.value", ["output", "answer", "result"])),
  };
}

function modelSpan(attributes: Attributes): SpanContent {
  const input = readMessages(itemsAt(attributes, "llm.input_messages").map(asMessage));
  const output = readMessages(itemsAt(attributes, "llm.output_messages").map(asMessage));
  return {
    // A model that completes text has no messages.
    ...(input.length > 0 || output.length > 0 ? { input, output } : requestSpan(attributes)),
    kind: "MODEL",
    model: textAt(attributes, "llm.model_name"),
    inputTokens: countAt(attributes, "llm.token_count.prompt"),
    outputTokens: countAt(attributes, "llm.token_count.completion"),
    tools: listed(attributes, "llm.tools", "tool.json_schema"),
  };
}

function asMessage(message: Attributes): JsonObject {
  const text = shown(message, "message.content");
  const contents = itemsAt(message, "message.contents").map((part) => ({
    type: textAt(part, "message_content.type") ?? "text",
    text: shown(part, "message_content.text") ?? null,
  }));
  const calls = itemsAt(message, "message.tool_calls").map((call) => ({
    type: "tool_call",
    id: textAt(call, "tool_call.id") ?? null,
    name: textAt(call, "tool_call.function.name") ?? null,
    arguments: shown(call, "tool_call.function.arguments") ?? null,
  }));
  const toolCallId = textAt(message, "message.tool_call_id") ?? null;
  return {
    // Anthropic's API has the user send a tool's result.
    role: toolCallId ? "tool" : (textAt(message, "message.role") ?? null),
    tool_call_id: toolCallId,
    parts: [...(text ? [{ text }] : contents), ...calls],
  };
}

function toolSpan(attributes: Attributes, spanName: string): SpanContent {
  // The OpenAI Agents SDK marks a handoff as a tool, beside the call that makes it.
  if (spanName.startsWith("handoff") && !attributes.has("tool.name")) return { kind: "AGENT" };
  const call = {
    id: textAt(attributes, "tool.id", "tool_call.id"),
    name: textAt(attributes, "tool.name") ?? spanName,
    arguments: shown(attributes, "input.value") ?? "",
  };
  const result = shown(attributes, "output.value");
  return { kind: "TOOL", call, result: result && withoutWrapper(result) };
}

/** LangChain reports the whole message that holds a tool's result. */
function withoutWrapper(result: string): string {
  const message = result.includes('"tool_call_id"') ? parseJson(result) : undefined;
  const fields = isJsonObject(message) ? (message.data ?? message.kwargs ?? message) : undefined;
  return isJsonObject(fields) && typeof fields.content === "string" ? fields.content : result;
}

function listed(attributes: Attributes, prefix: string, field: string): string[] {
  return itemsAt(attributes, prefix).flatMap((item) => shown(item, field) ?? []);
}

function shown(attributes: Attributes, key: string): string | undefined {
  const text = textAt(attributes, key);
  return text === HIDDEN ? undefined : text;
}
