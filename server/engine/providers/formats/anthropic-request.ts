import type { Json, JsonObject } from "../../../platform/core/json.ts";
import { parseJson } from "../../../platform/outbound/parse-json.ts";
import { countIn, objectIn, present, toolFields } from "./fields.ts";
import { withoutBounds } from "./schema-bounds.ts";
import type { AssistantMessage, ChatMessage, ChatToolCall, WireRequest } from "./types.ts";

/** The API demands a limit. This much is left for the answer, on top of any budget for thinking. */
const ANSWER_TOKENS = 8192;

export function writeBody({ model, messages, tools, output, parameters, stream }: WireRequest): JsonObject {
  const body: JsonObject = { model, ...translated(parameters), messages: writeMessages(messages) };
  const system = messages.filter(({ role }) => role === "system").map(({ content }) => content);
  if (system.length > 0) body.system = system.join("\n\n");
  // There is no mode for any JSON object.
  if (output && output !== "json") {
    const format = { type: "json_schema", schema: withoutBounds(output.schema) };
    body.output_config = { ...objectIn(body.output_config), format };
  }
  if (tools.length > 0) body.tools = tools.map((tool) => toolFields(tool, "input_schema"));
  return stream ? { ...body, stream } : body;
}

function translated(parameters: JsonObject): JsonObject {
  const { max_completion_tokens, reasoning_effort, stop, tool_choice, parallel_tool_calls, ...own } = parameters;
  const choice = toolChoice(tool_choice);
  return present({
    max_tokens: max_completion_tokens ?? ANSWER_TOKENS + (countIn(objectIn(own.thinking).budget_tokens) ?? 0),
    stop_sequences: typeof stop === "string" ? [stop] : stop,
    ...own,
    output_config: reasoning_effort ? { effort: reasoning_effort, ...objectIn(own.output_config) } : own.output_config,
    tool_choice: parallel_tool_calls === false ? { type: "auto", ...choice, disable_parallel_tool_use: true } : choice,
  });
}

function toolChoice(given: Json | undefined): JsonObject | undefined {
  if (given === undefined) return undefined;
  if (typeof given === "string") return { type: given === "required" ? "any" : given };
  const { name } = objectIn(objectIn(given).function);
  return name ? { type: "tool", name } : objectIn(given);
}

/** Leaves out system messages, which have a field of their own. The results of one turn's calls share a message. */
export function writeMessages(messages: ChatMessage[]): JsonObject[] {
  const written: { role: string; content: string | JsonObject[] }[] = [];
  for (const message of messages) {
    const last = written.at(-1);
    if (message.role === "tool") {
      const result = { type: "tool_result", tool_use_id: message.toolCallId, content: message.content };
      if (last?.role === "user" && Array.isArray(last.content)) last.content.push(result);
      else written.push({ role: "user", content: [result] });
    } else if (message.role === "assistant") {
      const blocks = writeTurn(message);
      if (blocks.length > 0) written.push({ role: "assistant", content: blocks });
    } else if (message.role === "user") written.push({ role: "user", content: message.content });
  }
  return written;
}

/** The API refuses a blank text block, even one that it wrote itself. */
function writeTurn({ content, toolCalls = [], native }: AssistantMessage): JsonObject[] {
  const blocks =
    native?.api === "anthropic" ? native.items : [{ type: "text", text: content }, ...toolCalls.map(writeCall)];
  return blocks.flatMap((block: JsonObject) => {
    if (block.type === "text") return String(block.text).trim() ? [block] : [];
    if (block.type !== "tool_use") return [block];
    const call = toolCalls.find(({ id }) => id === block.id);
    return call ? [{ ...block, ...writeCall(call) }] : [];
  });
}

function writeCall(call: ChatToolCall): JsonObject {
  return { type: "tool_use", id: call.id, name: call.name, input: objectIn(parseJson(call.arguments)) };
}
