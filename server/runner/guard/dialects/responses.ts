import { objectIn, objectsIn, textIn } from "../../../engine/providers/formats/fields.ts";
import { responses as format } from "../../../engine/providers/formats/responses.ts";
import type { Json, JsonObject } from "../../../platform/core/json.ts";
import { definitionOf, functionSighting, listed, resultText, wordIn } from "./parts.ts";
import { writeStream } from "./responses-stream.ts";
import type { Dialect, Offer, OtherCall, Sighting } from "./types.ts";

export const responses: Dialect = {
  format,
  offerIn,
  sightingsIn,
  otherCallsIn: (items) => items.filter((item) => !isOrdinary(item)).flatMap((item) => otherCallOf(item, items)),
  withOnly: (body, passes) => ({
    ...body,
    output: objectsIn(body.output).filter(({ type, name }) => type !== "function_call" || passes(textIn(name))),
  }),
  writeStream,
  resultsIn: (entry) => (isResult(entry) ? [{ id: textIn(entry.call_id), content: resultText(entry.output) }] : []),
  idsIn: (entry) => (isResult(entry) ? [] : [entry.id, entry.call_id, entry.encrypted_content].map((id) => textIn(id))),
  fitAdded,
};

/** Each brings tools that the request does not show, or replies that do not pass through the guard. */
const UNGUARDABLE_FIELDS = {
  background: "a background response",
  conversation: "a conversation that the provider stores (`conversation`)",
  prompt: "a prompt that the provider stores (`prompt`), which can bring tools of its own",
};
const ORDINARY_ITEMS = new Set(["message", "reasoning", "compaction", "function_call"]);
const PLAIN_PARTS = new Set(["output_text", "refusal", "reasoning_text", "summary_text"]);
const RUN_BY_PROVIDER = /^(?:(?:web_search|file_search|code_interpreter|image_generation|mcp)_call|mcp_list_tools)$/;
/** These report on the response or on an item, and it is the item that is judged. */
const KNOWN_EVENTS =
  /^(?:error|ping|keepalive|response\.(?:created|queued|in_progress|completed|incomplete|failed|(?:output_item|content_part|output_text|refusal|reasoning\w*|\w+_call\w*|mcp_list_tools)\.[\w.]+))$/;

function offerIn(request: JsonObject): Offer {
  // Tools can also be loaded in the middle of a conversation, and be grouped in namespaces.
  const loaded = objectsIn(request.input).filter(({ type }) => type !== "mcp_list_tools");
  const tools = [request, ...loaded]
    .flatMap((holder) => listed(holder.tools))
    .flatMap((tool) => (tool.type === "namespace" ? listed(tool.tools) : [tool]));
  return {
    functions: tools.filter(({ type }) => type === "function").map((tool) => definitionOf(tool, tool.parameters)),
    others: tools.filter(({ type }) => type !== "function").map(nameOf),
    forced: forcedBy(request.tool_choice, tools),
    unguardable: Object.entries(UNGUARDABLE_FIELDS).find(([field]) => request[field])?.[1] ?? null,
  };
}

function forcedBy(choice: Json | undefined, offered: JsonObject[]): string[] | null {
  if (choice === "required") return offered.map(nameOf);
  const { type, mode, tools } = objectIn(choice);
  if (type === "allowed_tools") return mode === "required" ? listed(tools).map(nameOf) : null;
  return type ? [nameOf(objectIn(choice))] : null;
}

/** One name for a tool and for its outputs: `web_search` for both `web_search_preview` and `web_search_call`. */
function nameOf({ type, name, server_label }: JsonObject): string {
  const kind = wordIn(type);
  if (kind === "function" || kind === "custom" || kind === "custom_tool_call") return wordIn(name);
  if (/^mcp(?:_|$)/.test(kind)) return `mcp:${wordIn(server_label)}`;
  return kind.replace(/(?:_use)?(?:_preview)?(?:_\d+)*(?:_call)?(?:_output)?$/, "");
}

function isOrdinary({ type }: JsonObject): boolean {
  return ORDINARY_ITEMS.has(wordIn(type));
}

function isResult({ type }: JsonObject): boolean {
  return textIn(type).endsWith("_output");
}

function sightingsIn(document: JsonObject): Sighting[] {
  const items = [document.output, objectIn(document.response).output, document.item].flatMap(listed);
  const messages = items.filter(({ type }) => type === "message");
  const parts = [...messages.flatMap(({ content }) => objectsIn(content)), ...listed(document.part)];
  const unknown = parts.map(({ type }) => wordIn(type)).filter((type) => !PLAIN_PARTS.has(type));
  const event = wordIn(document.type);
  if (event && !KNOWN_EVENTS.test(event)) unknown.push(event);
  return [
    ...items.flatMap(sightingOfItem),
    ...(event.startsWith("response.function_call") ? [functionSighting(document.call_id, document.name)] : []),
    ...unknown.map((name): Sighting => ({ kind: "other", name })),
  ];
}

function sightingOfItem(item: JsonObject): Sighting[] {
  if (item.type === "function_call") return [functionSighting(item.call_id, item.name)];
  return isOrdinary(item) ? [] : [{ kind: "other", name: nameOf(item) }];
}

function otherCallOf(item: JsonObject, items: JsonObject[]): OtherCall[] {
  if (item.type === "mcp_list_tools" || isResult(item)) return [];
  const { id, call_id, type, action, operation, input, code, queries, name, arguments: given } = item;
  // Either side may run a shell or a search for tools. When the provider has, the result is in the same reply.
  const answer = items.find((other) => isResult(other) && other.call_id === call_id);
  return [
    {
      id: textIn(call_id ?? id),
      name: nameOf(item),
      arguments: action ?? operation ?? input ?? code ?? queries ?? { name: name ?? null, arguments: given ?? null },
      result: answer?.output ?? item.output ?? item.outputs ?? item.results ?? undefined,
      awaitsAgent: !answer && !RUN_BY_PROVIDER.test(wordIn(type)),
    },
  ];
}

/** A provider that stores nothing refuses reasoning that is only an id, and then any item whose id is tied to it. */
function fitAdded(added: JsonObject[], request: JsonObject): JsonObject[] {
  const isOnlyId = (item: JsonObject) =>
    item.type === "reasoning" && !item.encrypted_content && objectsIn(item.content).length === 0;
  if (request.store !== false || !added.some(isOnlyId)) return added;
  return added.filter((item) => !isOnlyId(item)).map(({ id: _, ...item }) => item);
}
