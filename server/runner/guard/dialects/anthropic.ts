import { anthropic as format } from "../../../engine/providers/formats/anthropic.ts";
import { objectIn, objectsIn, textIn } from "../../../engine/providers/formats/fields.ts";
import type { JsonObject } from "../../../platform/core/json.ts";
import { writeStream } from "./anthropic-stream.ts";
import { definitionOf, functionSighting, listed, resultText, wordIn } from "./parts.ts";
import type { Dialect, Offer, Sighting } from "./types.ts";

export const anthropic: Dialect = {
  format,
  offerIn,
  sightingsIn,
  otherCallsIn: (blocks) =>
    blocks
      .filter(({ type }) => wordIn(type).endsWith("_tool_use"))
      .map((block) => ({
        id: textIn(block.id),
        name: nameOf(block),
        arguments: block.input ?? {},
        result: blocks.find(({ tool_use_id }) => tool_use_id === block.id)?.content,
        awaitsAgent: false,
      })),
  withOnly: (body, passes) => ({
    ...body,
    content: objectsIn(body.content).filter(({ type, name }) => type !== "tool_use" || passes(textIn(name))),
  }),
  writeStream,
  resultsIn: (entry) =>
    blocksIn(entry, "tool_result").map(({ tool_use_id, content }) => ({
      id: textIn(tool_use_id),
      content: resultText(content),
    })),
  idsIn: (entry) => blocksIn(entry, "tool_use").map(({ id }) => textIn(id)),
  fitConversation,
};

/** Anthropic defines the dated ones, but the agent runs them, on an ordinary `tool_use` that the guard can withhold. */
const RUN_BY_AGENT = /^(?:|custom|(?:bash|computer|memory|text_editor)_\d+)$/;
/** The result from an MCP server does not name the server. Its call does, and is judged. */
const PLAIN_BLOCKS = new Set(["text", "thinking", "redacted_thinking", "compaction", "fallback", "mcp_tool_result"]);
const KNOWN_TYPES = /^(?:|error|ping|message(?:_start|_delta|_stop)?|content_block_(?:start|delta|stop))$/;
const KNOWN_DELTAS = /^(?:|(?:text|input_json|thinking|signature|citations|compaction)_delta)$/;

function offerIn(request: JsonObject): Offer {
  // Tools can also be defined in the middle of a conversation.
  const changes = objectsIn(request.messages)
    .flatMap(({ content }) => objectsIn(content))
    .flatMap((block) => [block, ...objectsIn(block.tool_changes)]);
  const tools = [request.tools, ...changes.map(({ tool }) => objectIn(tool).definition)].flatMap(listed);
  const functions = tools.filter(({ type }) => RUN_BY_AGENT.test(wordIn(type)));
  const others = [
    ...tools.filter((tool) => !functions.includes(tool)).map(nameOf),
    ...listed(request.mcp_servers).map(({ name }) => `mcp:${wordIn(name)}`),
  ];
  const offered = [...functions.map(({ name }) => textIn(name)), ...others];
  const choice = objectIn(request.tool_choice);
  const chosen = choice.type === "tool" ? [textIn(choice.name)] : null;
  return {
    functions: functions.map((tool) => definitionOf(tool, tool.input_schema)),
    others,
    forced: choice.type === "any" ? offered : chosen,
    unguardable: null,
  };
}

/** One name for a tool that the provider runs, and for its calls and results. */
function nameOf({ type, name, server_name, mcp_server_name }: JsonObject): string {
  const server = server_name ?? mcp_server_name;
  if (server) return `mcp:${wordIn(server)}`;
  const own = type === "server_tool_use" ? wordIn(name) : wordIn(type).replace(/_(?:\d+|tool_result)$/, "");
  return /code_execution$|^tool_search/.exec(own)?.[0] ?? own;
}

function sightingsIn(document: JsonObject): Sighting[] {
  const delta = objectIn(document.delta);
  const blocks = [document, objectIn(document.message), delta].flatMap(({ content, incomplete_content }) => [
    ...objectsIn(content),
    ...objectsIn(incomplete_content),
  ]);
  const sightings = [...blocks, ...listed(document.content_block)].flatMap(sightingOfBlock);
  if (!KNOWN_TYPES.test(wordIn(document.type))) sightings.push({ kind: "other", name: wordIn(document.type) });
  if (!KNOWN_DELTAS.test(wordIn(delta.type))) sightings.push({ kind: "other", name: wordIn(delta.type) });
  return delta.name ? [...sightings, functionSighting(delta.id, delta.name)] : sightings;
}

function sightingOfBlock(block: JsonObject): Sighting[] {
  if (block.type === "tool_use") return [functionSighting(block.id, block.name)];
  return PLAIN_BLOCKS.has(wordIn(block.type)) ? [] : [{ kind: "other", name: nameOf(block) }];
}

function blocksIn({ content }: JsonObject, type: string): JsonObject[] {
  return objectsIn(content).filter((block) => block.type === type);
}

/** The results of one turn's calls must all be in the message that follows it. */
function fitConversation(entries: JsonObject[]): JsonObject[] {
  const hasResults = (entry: JsonObject) => blocksIn(entry, "tool_result").length > 0;
  const fitted: JsonObject[] = [];
  for (const entry of entries) {
    const last = fitted.at(-1);
    if (last && hasResults(last) && hasResults(entry)) {
      fitted[fitted.length - 1] = { ...entry, content: [...objectsIn(last.content), ...objectsIn(entry.content)] };
    } else fitted.push(entry);
  }
  return fitted;
}
