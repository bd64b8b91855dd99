import type { JsonObject } from "../../platform/core/json.ts";
import type { Failure } from "./failure.ts";
import type { ChatMessage, ChatRequest, ModelSettings, ToolDefinition } from "./types.ts";

/**
 * What a server has turned out not to take, learned from its own errors and never from a model's name. A parameter is
 * kept with its value, so that a corrected value is tried afresh.
 */
export type Quirk =
  | "no json_schema"
  | "no json_object"
  | "ignores json_schema"
  | "no system role"
  | "max_tokens renamed"
  | "max_completion_tokens renamed"
  | `no ${string}=${string}`;

type Has = (quirk: Quirk) => boolean;

const OTHER_NAME = { max_tokens: "max_completion_tokens", max_completion_tokens: "max_tokens" } as const;
/** Fields that make the call what it is. Parameters cannot set them, and no error gets them dropped. */
const ESSENTIAL = new Set(["model", "messages", "tools", "stream", "stream_options"]);
/** Servers refuse these in a request without tools, such as a judge's. */
const ONLY_WITH_TOOLS = new Set(["tool_choice", "parallel_tool_calls"]);

const ABOUT_FORMAT = /response[_ ]format|json[_ ](?:schema|object|mode)|structured[_ ]output|grammar|guided/i;
const ABOUT_SYSTEM_ROLE =
  /(?:system|developer) (?:role|message|prompt|instruction)s? .{0,20}not (?:supported|enabled|allowed)|not support '?system|roles must alternate/i;
const UNSUPPORTED =
  /unsupported|(?:not|n't) support|unrecognized|unknown|unexpected|deprecated|not (?:permitted|allowed)|extra_forbidden/i;

/** The body of a completion request, as this server takes it. Nothing optional is sent unless it was asked for. */
export function requestBody(model: ModelSettings, request: ChatRequest, has: Has): JsonObject {
  const body: JsonObject = { model: model.model };
  const setsTokenLimit = "max_tokens" in model.parameters || "max_completion_tokens" in model.parameters;
  for (const [given, value] of Object.entries({ ...request.defaults, ...model.parameters })) {
    if (value === null || ESSENTIAL.has(given) || (ONLY_WITH_TOOLS.has(given) && !request.tools?.length)) continue;
    if (isTokenLimit(given) && setsTokenLimit && !(given in model.parameters)) continue;
    const name = isTokenLimit(given) && has(`${given} renamed`) ? OTHER_NAME[given] : given;
    if (!has(`no ${name}=${JSON.stringify(value)}`)) body[name] = value;
  }

  let { messages } = request;
  if (request.schema) {
    const { name, schema } = request.schema;
    if (!has("no json_schema")) {
      body.response_format = { type: "json_schema", json_schema: { name, strict: true, schema } };
    } else if (!has("no json_object")) body.response_format = { type: "json_object" };
    else delete body.response_format;
    if (has("no json_schema") || has("ignores json_schema")) messages = withSchemaInPrompt(messages, schema);
  }
  body.messages = (has("no system role") ? withoutSystemRole(messages) : messages).map(wireMessage);
  if (request.tools?.length) body.tools = request.tools.map(wireTool);
  return body;
}

/** The quirk that would explain why `body` was refused, if the error names one. */
export function quirkBehind(failure: Failure, request: ChatRequest, body: JsonObject, has: Has): Quirk | null {
  // Some servers answer 500 when they cannot compile a schema or apply their chat template.
  if (failure.code !== "MODEL_REJECTED" && failure.status !== 500) return null;
  const said = `${failure.param ?? ""} ${failure.said}`;
  if (request.schema && body.response_format && ABOUT_FORMAT.test(said)) {
    return has("no json_schema") ? "no json_object" : "no json_schema";
  }
  if (!has("no system role") && ABOUT_SYSTEM_ROLE.test(said)) {
    if (request.schema || request.messages.some(({ role }) => role === "system")) return "no system role";
  }
  if (failure.code !== "MODEL_REJECTED") return null;

  const optional = Object.keys(body).filter((name) => !ESSENTIAL.has(name));
  const name = optional.find((name) => name === failure.param) ?? optional.find((name) => mentions(said, name));
  if (name === undefined) return null;
  if (isTokenLimit(name) && UNSUPPORTED.test(said) && !has(`${name} renamed`) && !has(`${OTHER_NAME[name]} renamed`)) {
    return `${name} renamed`;
  }
  // A value that the user set and the server finds out of range is a mistake to report, not a quirk to work around.
  const isDefault = body[name] === request.defaults?.[name];
  return isDefault || UNSUPPORTED.test(said) ? `no ${name}=${JSON.stringify(body[name])}` : null;
}

function isTokenLimit(name: string): name is keyof typeof OTHER_NAME {
  return Object.hasOwn(OTHER_NAME, name);
}

/** Names that are also plain words, such as `stop` and `user`, count only when they are quoted or follow a colon. */
function mentions(said: string, name: string): boolean {
  if (name.length > 5 || name.includes("_")) return said.split(/\W+/).includes(name);
  return [`'${name}'`, `"${name}"`, `\`${name}\``, `: ${name} `].some((form) => `${said} `.includes(form));
}

function withSchemaInPrompt(messages: ChatMessage[], schema: JsonObject): ChatMessage[] {
  const content = `Reply with one JSON object that matches this JSON Schema, and nothing else:\n${JSON.stringify(schema)}`;
  const [first, ...rest] = messages;
  if (first?.role !== "system") return [{ role: "system", content }, ...messages];
  return [{ role: "system", content: `${first.content}\n\n${content}` }, ...rest];
}

function withoutSystemRole(messages: ChatMessage[]): ChatMessage[] {
  const folded: ChatMessage[] = [];
  for (const message of messages) {
    const last = folded.at(-1);
    if (message.role !== "system" && message.role !== "user") folded.push(message);
    else if (last?.role === "user") last.content += `\n\n${message.content}`;
    else folded.push({ role: "user", content: message.content });
  }
  return folded;
}

function wireMessage(message: ChatMessage): JsonObject {
  const { role, content } = message;
  if (message.role === "tool") return { role, tool_call_id: message.toolCallId, content };
  if (message.role !== "assistant" || !message.toolCalls?.length) return { role, content };
  const calls = message.toolCalls.map(({ id, ...call }) => ({ id, type: "function", function: call }));
  return { role, content, tool_calls: calls };
}

function wireTool({ name, description, parameters }: ToolDefinition): JsonObject {
  const described = description === null ? { name } : { name, description };
  return {
    type: "function",
    function: { ...(described as JsonObject), parameters: parameters ?? { type: "object", properties: {} } },
  };
}
