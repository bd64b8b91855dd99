import { cannedResult } from "../../engine/generation/canned-result.ts";
import { argumentsOf } from "../../engine/generation/model-turn.ts";
import type { Prompt } from "../../engine/generation/types.ts";
import type { ChatToolCall, ToolDefinition, WireReply } from "../../engine/providers/formats/types.ts";
import { splitReasoning } from "../../engine/providers/reasoning.ts";
import { Fault } from "../../platform/core/fault.ts";
import type { Json } from "../../platform/core/json.ts";
import { asText } from "../../platform/core/json-path.ts";
import { LIMITS } from "../../platform/core/limits.ts";
import { NO_USAGE } from "../../platform/core/usage.ts";
import type { ToolResult } from "./dialects/types.ts";
import type { Traffic } from "./types.ts";

/** What has been seen of one case so far. */
export interface CaseRecord extends Omit<Traffic, "fault"> {
  /** The calls that the agent was given and has yet to report a result for. */
  running: { id: string; name: string }[];
  /** Of the transcript, in characters. */
  size: number;
}

type Entry = Traffic["transcript"][number];

export function newRecord(): CaseRecord {
  return { transcript: [], toolCalls: [], tools: [], usage: NO_USAGE, modelCalls: 0, running: [], size: 0 };
}

export function recordTools(record: CaseRecord, offered: ToolDefinition[]): void {
  const known = new Set(record.tools.map(({ name }) => name));
  record.tools.push(...offered.filter(({ name }) => !known.has(name)));
}

export function recordWords(record: CaseRecord, reply: WireReply): void {
  const { answer, reasoning } = splitReasoning(reply.content);
  const thoughts = [reply.reasoning, reasoning].filter(Boolean).join("\n\n");
  const said = answer.trim() ? answer : reply.refusal;
  if (thoughts) add(record, { kind: "REASONING", subject: null, content: thoughts });
  if (said) add(record, { kind: "MESSAGE", subject: null, content: said });
}

export function recordCall(record: CaseRecord, call: ChatToolCall, executed: boolean): void {
  recordOtherCall(record, { ...call, arguments: argumentsOf(call) ?? call.arguments }, executed);
}

export function recordOtherCall(
  record: CaseRecord,
  { id, name, arguments: given }: { id: string; name: string; arguments: Json },
  executed: boolean,
): void {
  if (record.toolCalls.length >= LIMITS.listLength) throw tooMuch(`made over ${LIMITS.listLength} tool calls`);
  add(record, { kind: "TOOL_CALL", subject: name, content: asText(given) });
  record.toolCalls.push({ name, arguments: given, ...(executed && { executed }) });
  if (executed && id) record.running.push({ id, name });
}

/** Answers a withheld call from the case, and returns what the model is to be told. */
export function recordCannedResult(record: CaseRecord, call: ChatToolCall, prompt: Prompt): string {
  const result = cannedResult(call, prompt);
  add(record, { kind: "TOOL_RESULT", subject: call.name, ...result });
  return result.content;
}

/** Takes the real results of allowed calls from a later request, which also repeats every earlier result. */
export function recordResults(record: CaseRecord, results: ToolResult[]): void {
  record.running = record.running.filter(({ id, name }) => {
    const result = results.findLast((each) => each.id === id);
    if (result) add(record, { kind: "TOOL_RESULT", subject: name, content: result.content });
    return !result;
  });
}

function add(record: CaseRecord, entry: Entry): void {
  record.size += entry.content.length;
  if (record.size > LIMITS.replyBytes) throw tooMuch(`wrote over ${LIMITS.replyBytes >> 20} MiB`);
  record.transcript.push(entry);
}

function tooMuch(did: string): Fault {
  return new Fault("STEP_LIMIT", `The agent and its model ${did} in one case. Check them for a loop.`);
}
