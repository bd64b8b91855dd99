import type { JsonObject } from "../../platform/core/json.ts";
import { FORMATS } from "./formats/index.ts";
import { withoutBounds } from "./formats/schema-bounds.ts";
import type { WireFormat, WireRequest } from "./formats/types.ts";
import { type Has, isTokenLimit, OTHER_NAME, withoutParameter } from "./quirks.ts";
import { withSentNames } from "./tool-names.ts";
import type { ChatMessage, ChatRequest, ModelSettings } from "./types.ts";

/** A request as one server takes it. */
export interface Fitted {
  format: WireFormat;
  wire: WireRequest;
  /** Those of the model's own parameters that its server has refused, and that are left out. */
  dropped: string[];
}

/** Fields that make the call what it is, which parameters cannot set. */
const ESSENTIAL = new Set(["model", "messages", "tools", "stream", "stream_options"]);
/** Servers refuse these in a request without tools, such as a judge's. */
const ONLY_WITH_TOOLS = new Set(["tool_choice", "parallel_tool_calls"]);

/** Nothing optional is sent unless it was asked for. */
export function fitRequest(model: ModelSettings, request: ChatRequest, has: Has): Fitted {
  const format = FORMATS[model.api ?? (has("wants responses") ? "responses" : "chat")];
  const { parameters, dropped } = fitParameters(model, request, format, has);
  const wire = withSentNames({
    model: model.model,
    messages: fitMessages(request, has),
    tools: request.tools ?? [],
    output: fitOutput(request, has),
    parameters,
    stream: request.stream === true || has("only streams"),
  });
  return { format, wire, dropped };
}

function fitParameters(model: ModelSettings, request: ChatRequest, format: WireFormat, has: Has) {
  const hasTools = Boolean(request.tools?.length);
  const wanted: JsonObject = { ...(hasTools && format.toolLoopDefaults), ...request.defaults, ...model.parameters };
  if (has("wants top_p 1")) wanted.top_p ??= 1;
  if (request.schema) delete wanted.response_format;
  const setsTokenLimit = Object.keys(model.parameters).some(isTokenLimit);

  const parameters: JsonObject = {};
  const dropped: string[] = [];
  for (const [given, value] of Object.entries(wanted)) {
    if (value === null || ESSENTIAL.has(given) || (ONLY_WITH_TOOLS.has(given) && !hasTools)) continue;
    const isOwn = Object.hasOwn(model.parameters, given);
    if (isTokenLimit(given) && setsTokenLimit && !isOwn) continue;
    const name = isTokenLimit(given) && has(`${given} renamed`) ? OTHER_NAME[given] : given;
    if (!has(withoutParameter(name, value))) parameters[name] = value;
    else if (isOwn) dropped.push(given);
  }
  return { parameters, dropped };
}

function fitOutput({ schema }: ChatRequest, has: Has): WireRequest["output"] {
  if (!schema) return null;
  if (has("no json_schema")) return has("no json_object") ? null : "json";
  return has("no schema bounds") ? { ...schema, schema: withoutBounds(schema.schema) } : schema;
}

function fitMessages({ messages, schema }: ChatRequest, has: Has): ChatMessage[] {
  let fitted = messages;
  if (schema && (has("no json_schema") || has("ignores json_schema")))
    fitted = withSchemaInPrompt(fitted, schema.schema);
  if (has("no system role")) fitted = withoutSystemRole(fitted);
  if (has("no native turns")) {
    fitted = fitted.map((message) => (message.role === "assistant" ? { ...message, native: undefined } : message));
  }
  return fitted;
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
