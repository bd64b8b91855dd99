import { chat as format } from "../../../engine/providers/formats/chat.ts";
import { objectIn, objectsIn, textIn } from "../../../engine/providers/formats/fields.ts";
import type { Json, JsonObject } from "../../../platform/core/json.ts";
import { stringifyExact } from "../../../platform/core/long-integers.ts";
import { definitionOf, functionSighting, listed, resultText, wordIn } from "./parts.ts";
import type { Dialect, Joining, Offer, Sighting } from "./types.ts";

export const chat: Dialect = {
  format,
  offerIn,
  sightingsIn,
  joiningOf,
  otherCallsIn: ([message]) =>
    listed(message?.executed_tools).map((tool) => ({
      id: "",
      name: wordIn(tool.type),
      arguments: tool.arguments ?? {},
      awaitsAgent: false,
    })),
  withOnly,
  writeStream,
  resultsIn: ({ role, tool_call_id, content }) =>
    role === "tool" ? [{ id: textIn(tool_call_id), content: resultText(content) }] : [],
  idsIn: (entry) => objectsIn(entry.tool_calls).map(({ id }) => textIn(id)),
};

/** Fields by which OpenAI, xAI, Qwen, Azure, OpenRouter and LM Studio turn on tools of their own. */
const TOOL_FIELDS = {
  web_search_options: "web_search",
  search_parameters: "web_search",
  enable_search: "web_search",
  data_sources: "data_sources",
  plugins: "plugins",
  integrations: "integrations",
};
const PLAIN_PARTS = new Set(["text", "refusal", "thinking", "reference"]);

function offerIn(request: JsonObject): Offer {
  const tools = listed(request.tools);
  const functions = tools.filter(isFunction).map((tool) => objectIn(tool.function));
  const others = [
    ...tools.filter((tool) => !isFunction(tool)).map(({ type }) => wordIn(type)),
    ...Object.entries(TOOL_FIELDS).flatMap(([field, name]) => (request[field] ? [name] : [])),
  ];
  return {
    functions: functions.map((each) => definitionOf(each, each.parameters)),
    others,
    forced: forcedBy(request.tool_choice, [...functions.map(({ name }) => textIn(name)), ...others]),
    unguardable: unguardableIn(request, tools),
  };
}

function isFunction({ type }: JsonObject): boolean {
  return !type || type === "function";
}

function forcedBy(choice: Json | undefined, offered: string[]): string[] | null {
  if (choice === "required" || choice === "any") return offered;
  const { mode, tools } = objectIn(objectIn(choice).allowed_tools);
  const names = listed(mode === "required" ? tools : choice).map((tool) => textIn(objectIn(tool.function).name));
  return names.some(Boolean) ? names : null;
}

function unguardableIn(request: JsonObject, tools: JsonObject[]): string | null {
  if (listed(request.functions).length > 0) return "the deprecated `functions` field in place of `tools`";
  if (tools.some(({ type }) => type === "custom")) return "a custom tool in Chat Completions";
  return Number(request.n) > 1 && tools.length > 0 ? "tools together with several choices (`n`)" : null;
}

function sightingsIn(document: JsonObject): Sighting[] {
  return listed(document.choices).flatMap((choice, position): Sighting[] => {
    const sightings = [choice.message, choice.delta].flatMap(listed).flatMap(sightingsInMessage);
    const isFirst = position === 0 && !choice.index;
    return isFirst || sightings.length === 0 ? sightings : [{ kind: "unguardable", what: "a call in a second choice" }];
  });
}

function sightingsInMessage(message: JsonObject): Sighting[] {
  const parts = typeof message.content === "string" ? [] : listed(message.content);
  const others = [...parts.filter(({ type }) => !PLAIN_PARTS.has(wordIn(type))), ...listed(message.executed_tools)];
  const sightings = [
    ...listed(message.tool_calls).map(sightingOfCall),
    ...others.map(({ type }): Sighting => ({ kind: "other", name: wordIn(type) })),
  ];
  // Some servers put an empty one in every reply.
  const hasLegacyCall = Object.values(message.function_call ?? {}).some(Boolean);
  return hasLegacyCall ? [{ kind: "unguardable", what: "a deprecated `function_call`" }] : sightings;
}

function sightingOfCall(call: JsonObject): Sighting {
  if (!isFunction(call) || call.custom) return { kind: "unguardable", what: "a call that is not a function's" };
  return functionSighting(call.id, objectIn(call.function).name ?? call.name);
}

/** Where a second name comes under one index, some clients replace the first, some append, and some begin a call. */
function joiningOf(events: JsonObject[]): Joining {
  const pieces = events
    .flatMap(({ choices }) => listed(choices))
    .flatMap(({ delta }) => listed(objectIn(delta).tool_calls))
    .map(({ id, index, function: called }) => ({
      id,
      index,
      name: objectIn(called).name,
      given: objectIn(called).arguments,
    }));
  const changesName = pieces.some(({ id, index, name }, position) => {
    const before = pieces[position - 1];
    const continues = before && before.index === index && (id ? id === before.id : !before.given);
    return continues && name && before.name && name !== before.name;
  });
  if (changesName) return "unknown";
  return pieces.filter(({ name }) => name).every(({ index }, position) => index === position) ? "plain" : "ambiguous";
}

function withOnly(body: JsonObject, passes: (name: string) => boolean): JsonObject {
  const [choice = {}] = objectsIn(body.choices);
  const message = objectIn(choice.message);
  const calls = objectsIn(message.tool_calls).filter((call) => passes(textIn(objectIn(call.function).name)));
  return { ...body, choices: [{ ...choice, message: { ...message, tool_calls: calls } }] };
}

function writeStream({ choices, usage, ...head }: JsonObject): string {
  const [{ message, finish_reason = null } = {}] = objectsIn(choices);
  const calls = objectsIn(objectIn(message).tool_calls).map((call, index) => ({ type: "function", ...call, index }));
  const chunks = [
    { choices: [{ index: 0, delta: { ...objectIn(message), tool_calls: calls }, finish_reason: null }] },
    { choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ];
  const data = chunks.map((chunk) => stringifyExact({ ...head, object: "chat.completion.chunk", ...chunk }));
  return [...data, "[DONE]"].map((line) => `data: ${line}\n\n`).join("");
}
