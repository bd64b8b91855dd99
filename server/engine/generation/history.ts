import type { JsonObject } from "../../platform/core/json.ts";
import { asText } from "../../platform/core/json-path.ts";
import type { Message } from "../judging/plugin.ts";
import { FORMATS } from "../providers/formats/index.ts";
import type { ChatMessage } from "../providers/types.ts";

export type EarlierCall = {
  /** Needed only where results do not follow in the order of their calls. */
  id?: string;
  name: string;
  arguments: JsonObject;
};

/** A message from before the prompt. The results of an assistant's calls follow it, one message each. */
export type HistoryMessage = {
  role: Message["role"] | "tool";
  content: string;
  toolCalls?: EarlierCall[];
  toolCallId?: string;
  isError?: boolean;
  /** On the calls and results of a conversation's earlier turns: the agent, member or step that they belong to. */
  agent?: string;
};

/** What was said, without the tool calls and their results. */
export function textOnly(history: HistoryMessage[]): Message[] {
  return history.flatMap(({ role, content, toolCalls, agent }) =>
    role === "tool" || agent !== undefined || (toolCalls && !content.trim()) ? [] : { role, content },
  );
}

/** A member gets back its own calls, and not those of the others. */
export function historyOf(speaker: string, history: HistoryMessage[]): HistoryMessage[] {
  return history.filter(({ agent }) => agent === undefined || agent === speaker);
}

/** The result of each call of the message at `index`: the one with its id, or else the next that has no id. */
export function resultsOf(history: HistoryMessage[], index: number): (HistoryMessage | undefined)[] {
  let end = index + 1;
  while (history[end]?.role === "tool") end++;
  const results = history.slice(index + 1, end);
  return (history[index]?.toolCalls ?? []).map(({ id }) => {
    const named = results.findIndex(({ toolCallId }) => toolCallId !== undefined && toolCallId === id);
    const found = named >= 0 ? named : results.findIndex(({ toolCallId }) => toolCallId === undefined);
    return found >= 0 ? results.splice(found, 1)[0] : undefined;
  });
}

/** The history in the format of Chat Completions, which is what an agent outside Proofrun is given. */
export function wireMessagesOf(history: HistoryMessage[]): JsonObject[] {
  return FORMATS.chat.writeMessages(chatMessagesOf(history));
}

/** The history as a model takes it. A call with no id gets one of nine letters and digits, as Mistral demands. */
export function chatMessagesOf(history: HistoryMessage[]): ChatMessage[] {
  let calls = 0;
  return history.flatMap(({ role, content, toolCalls }, index): ChatMessage[] => {
    if (role === "tool") return [];
    if (!toolCalls) return [{ role, content }];
    const sent = toolCalls.map(({ id, name, arguments: given }) => ({
      id: id ?? `call${String(++calls).padStart(5, "0")}`,
      name,
      arguments: asText(given),
    }));
    const results = resultsOf(history, index);
    return [
      { role: "assistant", content, toolCalls: sent },
      ...sent.map(
        ({ id }, call): ChatMessage => ({ role: "tool", toolCallId: id, content: results[call]?.content ?? "" }),
      ),
    ];
  });
}
