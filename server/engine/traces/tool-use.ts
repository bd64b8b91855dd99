import { fingerprint, isJsonObject } from "../../platform/core/json.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import { type EarlierCall, type HistoryMessage, resultsOf } from "../generation/history.ts";
import type { Span, SpanCall, SpanMessage } from "./span.ts";

/** A tool call with what it was answered, if that is known. */
export interface ToolUse {
  call: EarlierCall;
  result: HistoryMessage | undefined;
}

export function asHistory({ toolCalls, ...message }: SpanMessage): HistoryMessage {
  return toolCalls ? { ...message, toolCalls: toolCalls.map(parsedCall) } : message;
}

function parsedCall(call: SpanCall): EarlierCall {
  const given = call.arguments.trim() ? parseJson(call.arguments) : {};
  return { ...call, arguments: isJsonObject(given) ? given : { input: given ?? call.arguments } };
}

export function usesIn(messages: HistoryMessage[]): ToolUse[] {
  return messages.flatMap(({ toolCalls }, index) => {
    const results = toolCalls ? resultsOf(messages, index) : [];
    return (toolCalls ?? []).map((call, position) => ({ call, result: results[position] }));
  });
}

export function useOfSpan({ call, result, error }: Span): ToolUse[] {
  if (!call) return [];
  const content = result ?? error;
  const answered: HistoryMessage = { role: "tool", content: content ?? "", ...(error && { isError: true }) };
  return [{ call: parsedCall(call), result: content === undefined ? undefined : answered }];
}

/**
 * Completes a turn from the tools that were seen elsewhere in its trace. They tell which calls failed, give the results
 * that no model call repeated, and add the calls that other steps made, which go before the answer.
 */
export function withUses(turn: HistoryMessage[], elsewhere: ToolUse[]): HistoryMessage[] {
  const unclaimed = [...elsewhere];
  const completed = turn.flatMap((message, index) => {
    if (!message.toolCalls) return message.role === "tool" ? [] : [message];
    const results = resultsOf(turn, index);
    const uses = message.toolCalls.map((call, position): ToolUse => {
      const [own, seen] = [results[position], claim(unclaimed, call)?.result];
      return { call, result: own && seen?.isError ? { ...own, isError: true } : (own ?? seen) };
    });
    return messagesOf(message.content, uses);
  });
  const last = completed.at(-1);
  const end = last?.role === "assistant" && !last.toolCalls ? -1 : completed.length;
  return completed.toSpliced(end, 0, ...unclaimed.flatMap((use) => messagesOf("", [use])));
}

/** Takes the same call out of `uses`: the one with its id, or else with its arguments, or else only its name. */
export function claim(uses: ToolUse[], { id, name, arguments: given }: EarlierCall): ToolUse | undefined {
  const named = uses.filter(({ call }) => call.name === name && (!id || !call.id || call.id === id));
  const same = named.length > 1 && named.find(({ call }) => fingerprint(call.arguments) === fingerprint(given));
  const claimed = same || named[0];
  if (claimed) uses.splice(uses.indexOf(claimed), 1);
  return claimed;
}

/** Every call gets an id, since nothing else keeps results with their calls when one of them is missing. */
function messagesOf(content: string, uses: ToolUse[]): HistoryMessage[] {
  const calls = uses.map(({ call }, position) => ({ ...call, id: call.id ?? `call_${position + 1}` }));
  const results = uses.flatMap(({ result }, position) =>
    result ? { ...result, toolCallId: calls[position]?.id } : [],
  );
  return [{ role: "assistant", content, toolCalls: calls }, ...results];
}
