import { isJsonObject, type JsonObject } from "../../../platform/core/json.ts";
import type { Usage } from "../../../platform/core/usage.ts";
import { assembleChat } from "./chat-stream.ts";
import { argumentsIn, objectIn, objectsIn, textIn, toolFields } from "./fields.ts";
import { finishOf, finishProblem } from "./finish.ts";
import type { AssistantMessage, ChatMessage, ChatToolCall, Prices, Reading, WireFormat, WireRequest } from "./types.ts";
import { openAiTokens, usageOf } from "./usage.ts";

/** OpenAI's Chat Completions, which most other servers speak too. */
export const chat: WireFormat = {
  api: "chat",
  path: "/chat/completions",
  conversationField: "messages",
  toolLoopDefaults: {},
  headers: (apiKey): Record<string, string> => (apiKey ? { authorization: `Bearer ${apiKey}` } : {}),
  writeBody,
  writeMessages: (messages) => messages.map(writeMessage),
  readReply,
  readUsage,
  assemble: assembleChat,
};

function writeBody({ model, messages, tools, output, parameters, stream }: WireRequest): JsonObject {
  const body: JsonObject = { model, ...parameters };
  if (output === "json") body.response_format = { type: "json_object" };
  else if (output) {
    body.response_format = {
      type: "json_schema",
      json_schema: { name: output.name, strict: true, schema: output.schema },
    };
  }
  body.messages = messages.map(writeMessage);
  if (tools.length > 0)
    body.tools = tools.map((tool) => ({ type: "function", function: toolFields(tool, "parameters") }));
  return stream ? { ...body, stream, stream_options: { include_usage: true } } : body;
}

function writeMessage(message: ChatMessage): JsonObject {
  if (message.role === "assistant") return writeTurn(message);
  const { role, content } = message;
  return message.role === "tool" ? { role, tool_call_id: message.toolCallId, content } : { role, content };
}

/** Whatever else the provider put on the message or on a call goes back, since each has its own field for reasoning. */
function writeTurn({ content, toolCalls = [], native }: AssistantMessage): JsonObject {
  const { tool_calls: ownCalls, ...own } = objectIn(native?.api === "chat" ? native.items[0] : undefined);
  const filled = Object.entries(own).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value !== null));
  const turn: JsonObject = { ...Object.fromEntries(filled), role: "assistant" };
  // Mistral's thinking is one of the parts of the content.
  if (!Array.isArray(turn.content)) turn.content = content;
  if (toolCalls.length === 0) return turn;

  turn.tool_calls = toolCalls.map(({ id, name, arguments: given }) => {
    const { index: _, ...ownCall } = objectsIn(ownCalls).find((call, index) => idOf(call, index) === id) ?? {};
    return { ...ownCall, id, type: "function", function: { ...objectIn(ownCall.function), name, arguments: given } };
  });
  return turn;
}

function readReply(body: JsonObject, prices: Prices): Reading {
  const [choice = {}, ...otherChoices] = objectsIn(body.choices);
  const error = body.error || choice.error || (body.object === "error" && body);
  const problem = error ? { error } : finishProblem(choice.finish_reason);
  if (problem) return { problem };
  const { message } = choice;
  if (!isJsonObject(message)) return { problem: { code: "BAD_REPLY", said: JSON.stringify(body) } };

  const calls = objectsIn(message.tool_calls);
  return {
    reply: {
      content: textIn(message.content),
      reasoning: textIn(message.reasoning_content) || textIn(message.reasoning) || null,
      refusal: textIn(message.refusal) || null,
      toolCalls: calls.map(readCall),
      otherOutputs: [
        ...calls.map(({ type }) => textIn(type)).filter((type) => type && type !== "function"),
        ...["function_call", "audio", "executed_tools"].filter((field) => message[field]),
        ...otherChoices.map(() => "another choice"),
      ],
      truncated: finishOf(choice.finish_reason) === "cut off",
      usage: readUsage(body, prices),
      native: { api: "chat", items: [message] },
    },
  };
}

function readCall(call: JsonObject, index: number): ChatToolCall {
  const called = objectIn(call.function);
  return { id: idOf(call, index), name: textIn(called.name), arguments: argumentsIn(called.arguments) };
}

function idOf(call: JsonObject, index: number): string {
  return textIn(call.id) || `call_${index}`;
}

function readUsage(body: JsonObject, prices: Prices): Usage {
  return usageOf(openAiTokens(body.usage, "prompt_tokens", "completion_tokens"), prices);
}
