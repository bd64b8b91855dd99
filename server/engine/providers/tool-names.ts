import { fingerprint, type JsonObject } from "../../platform/core/json.ts";
import { objectIn, textIn } from "./formats/fields.ts";
import type { WireRequest } from "./formats/types.ts";
import type { ChatMessage, ChatToolCall, ToolDefinition } from "./types.ts";

/** What OpenAI and Anthropic take as a tool's name. MCP allows more, such as `gmail.search`. */
const ACCEPTED = /^[\w-]{1,64}$/;

/** The name that a model sees for a tool. No two of `tools` share one, and a name that is accepted stays as it is. */
function sentName(name: string, tools: ToolDefinition[]): string {
  if (ACCEPTED.test(name)) return name;
  const plain = plainName(name);
  const isTaken = tools.some((tool) => tool.name !== name && plainName(tool.name) === plain);
  return ACCEPTED.test(plain) && !isTaken ? plain : `${plain.slice(0, 55)}_${fingerprint(name).slice(0, 8)}`;
}

function plainName(name: string): string {
  return name.replace(/[^\w-]/g, "_");
}

export function withSentNames(request: WireRequest): WireRequest {
  const { tools, messages, parameters } = request;
  const renamed = <T extends { name: string }>(named: T): T => ({ ...named, name: sentName(named.name, tools) });
  const inMessage = (message: ChatMessage): ChatMessage =>
    message.role === "assistant" && message.toolCalls
      ? { ...message, toolCalls: message.toolCalls.map(renamed) }
      : message;
  const chosen = textIn(objectIn(objectIn(parameters.tool_choice).function).name);
  const choice: JsonObject = chosen ? { tool_choice: { type: "function", function: renamed({ name: chosen }) } } : {};
  return {
    ...request,
    tools: tools.map(renamed),
    messages: messages.map(inMessage),
    parameters: { ...parameters, ...choice },
  };
}

/** Gives each call the name that its tool really has, which is the one that expectations use. */
export function withOwnNames(calls: ChatToolCall[], tools: ToolDefinition[]): ChatToolCall[] {
  if (calls.length === 0) return calls;
  const ownNames = new Map(tools.map(({ name }) => [sentName(name, tools), name]));
  return calls.map((call) => ({ ...call, name: ownNames.get(call.name) ?? call.name }));
}

/** Every name by which a model may refer to one of `tools`. */
export function namesOf(tools: ToolDefinition[]): Set<string> {
  return new Set(tools.flatMap(({ name }) => [name, sentName(name, tools)]));
}
