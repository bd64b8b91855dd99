import type { JsonObject } from "../../../platform/core/json.ts";
import type { Usage } from "../../../platform/core/usage.ts";
import { chat } from "./chat.ts";
import { argumentsIn, objectIn, objectsIn, present, textIn, toolFields } from "./fields.ts";
import { finishOf, finishProblem } from "./finish.ts";
import type { AssistantMessage, ChatMessage, ChatToolCall, Prices, Reading, WireFormat, WireRequest } from "./types.ts";
import { openAiTokens, usageOf } from "./usage.ts";

/** OpenAI's Responses. */
export const responses: WireFormat = {
  api: "responses",
  path: "/responses",
  conversationField: "input",
  // The provider stores nothing, so its reasoning has to travel with the conversation.
  toolLoopDefaults: { include: ["reasoning.encrypted_content"] },
  headers: chat.headers,
  writeBody,
  writeMessages: (messages) => messages.flatMap(writeMessage),
  readReply,
  readUsage,
  assemble,
};

const KNOWN_ITEMS = new Set(["message", "reasoning", "function_call"]);
const LAST_EVENTS = new Set(["response.completed", "response.incomplete", "response.failed"]);

function writeBody({ model, messages, tools, output, parameters, stream }: WireRequest): JsonObject {
  // Unlike Chat Completions, this API keeps what it is sent unless it is told not to.
  const body: JsonObject = { model, store: false, ...translated(parameters), input: messages.flatMap(writeMessage) };
  if (output) {
    const format: JsonObject =
      output === "json" ? { type: "json_object" } : { type: "json_schema", strict: true, ...output };
    body.text = { ...objectIn(body.text), format };
  }
  // Tools are strict by default here, which would make the model fill in every optional argument.
  if (tools.length > 0)
    body.tools = tools.map((tool) => ({ type: "function", ...toolFields(tool, "parameters"), strict: false }));
  return stream ? { ...body, stream } : body;
}

function translated(parameters: JsonObject): JsonObject {
  const { max_tokens, max_completion_tokens, reasoning_effort, verbosity, response_format, ...own } = parameters;
  const { json_schema, ...format } = objectIn(response_format);
  const text = present({ verbosity, format: response_format && { ...format, ...objectIn(json_schema) } });
  const chosenTool = objectIn(objectIn(own.tool_choice).function).name;
  return present({
    max_output_tokens: max_completion_tokens ?? max_tokens,
    ...own,
    reasoning: reasoning_effort ? { effort: reasoning_effort, ...objectIn(own.reasoning) } : own.reasoning,
    text: Object.keys(text).length > 0 ? { ...text, ...objectIn(own.text) } : own.text,
    tool_choice: chosenTool ? { type: "function", name: chosenTool } : own.tool_choice,
  });
}

function writeMessage(message: ChatMessage): JsonObject[] {
  if (message.role === "assistant") return writeTurn(message);
  if (message.role !== "tool") return [{ role: message.role, content: message.content }];
  return [{ type: "function_call_output", call_id: message.toolCallId, output: message.content }];
}

function writeTurn({ content, toolCalls = [], native }: AssistantMessage): JsonObject[] {
  if (native?.api !== "responses") {
    const said = content || toolCalls.length === 0 ? [{ type: "message", role: "assistant", content }] : [];
    return [...said, ...toolCalls.map(writeCall)];
  }
  return native.items.flatMap((item, index) => {
    if (item.type !== "function_call") return [item];
    const call = toolCalls.find(({ id }) => id === idOf(item, index));
    return call ? [{ ...item, ...writeCall(call) }] : [];
  });
}

function writeCall(call: ChatToolCall): JsonObject {
  return { type: "function_call", call_id: call.id, name: call.name, arguments: call.arguments };
}

function readReply(body: JsonObject, prices: Prices): Reading {
  const reason = objectIn(body.incomplete_details).reason ?? body.status;
  const problem = body.error ? { error: body.error } : finishProblem(reason);
  if (problem) return { problem };
  if (!Array.isArray(body.output)) return { problem: { code: "BAD_REPLY", said: JSON.stringify(body) } };

  const items = objectsIn(body.output);
  const messages = items.filter((item) => item.type === "message");
  // Commentary is what a model says while it works, and is no part of its answer.
  const parts = messages.filter((item) => item.phase !== "commentary").flatMap((item) => objectsIn(item.content));
  const thoughts = items.map((item) => {
    if (item.type === "reasoning")
      return textIn(item.content, "reasoning_text") || textIn(item.summary, "summary_text");
    return item.phase === "commentary" ? textIn(item.content, "output_text") : "";
  });
  return {
    reply: {
      content: textIn(parts, "output_text"),
      reasoning: thoughts.filter(Boolean).join("\n\n") || null,
      refusal: parts.map((part) => textIn(part.refusal)).join("") || null,
      toolCalls: items.flatMap((item, index) => (item.type === "function_call" ? [readCall(item, index)] : [])),
      otherOutputs: items.map(({ type }) => String(type)).filter((type) => !KNOWN_ITEMS.has(type)),
      truncated: finishOf(reason) === "cut off" || items.some((item) => item.status === "incomplete"),
      usage: readUsage(body, prices),
      native: { api: "responses", items },
    },
  };
}

function readCall(item: JsonObject, index: number): ChatToolCall {
  return { id: idOf(item, index), name: textIn(item.name), arguments: argumentsIn(item.arguments) };
}

function idOf(item: JsonObject, index: number): string {
  return textIn(item.call_id) || `call_${index}`;
}

function readUsage(body: JsonObject, prices: Prices): Usage {
  return usageOf(openAiTokens(body.usage, "input_tokens", "output_tokens"), prices);
}

/** The last event repeats the whole response, though some servers leave out the items that they have already sent. */
function assemble(events: JsonObject[]): JsonObject | null {
  const last = events.find(({ type }) => LAST_EVENTS.has(String(type)));
  const failed = events.find((event) => event.type === "error" || event.error);
  if (failed) return { error: failed.error ?? failed };
  if (!last) return null;

  const response = objectIn(last.response);
  const sent = events.filter(({ type }) => type === "response.output_item.done").map(({ item }) => objectIn(item));
  const repeated = objectsIn(response.output);
  const status = String(last.type).replace("response.", "");
  return { status, ...response, output: repeated.length < sent.length ? sent : repeated };
}
