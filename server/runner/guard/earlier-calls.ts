import { chatMessagesOf, type HistoryMessage } from "../../engine/generation/history.ts";
import type { Prompt } from "../../engine/generation/types.ts";
import type { ChatMessage } from "../../engine/providers/formats/types.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import type { Allows } from "./allowed.ts";
import { contentIn } from "./dialects/parts.ts";
import type { Dialect } from "./dialects/types.ts";
import { entriesIn } from "./history.ts";

/**
 * An agent is given only the text of a history, which any framework takes as it is. This puts the history's tool calls
 * and results back into its request, each before the message that followed it, wherever the agent has sent that message.
 */
export function withEarlierCalls(request: JsonObject, dialect: Dialect, prompt: Prompt, allows: Allows): JsonObject {
  if (!prompt.history.some(({ toolCalls }) => toolCalls)) return request;
  const offered = new Set(dialect.offerIn(request).functions.map(({ name }) => name));
  const entries = [...entriesIn(request, dialect)];
  // An agent that keeps its own memory already has the calls that it really ran.
  const remembers = entries.some((entry) => dialect.resultsIn(entry).length > 0);
  const isWanted = (name: string) => offered.has(name) && !(remembers && allows(name));

  // From the end, since an agent that shortens a history drops its start.
  let end = entries.length;
  for (const { role, content, callsBefore } of textsOf(prompt).reverse()) {
    const at = entries
      .slice(0, end)
      .findLastIndex((entry) => entry.role === role && contentIn(entry.content) === content);
    if (at < 0) continue;
    const added = dialect.format.writeMessages(onlyCalls(callsBefore, isWanted));
    entries.splice(at, 0, ...(dialect.fitAdded?.(added, request) ?? added));
    end = at;
  }
  return { ...request, [dialect.format.conversationField]: dialect.fitConversation?.(entries) ?? entries };
}

function textsOf({ history, input }: Prompt): (ChatMessage & { callsBefore: ChatMessage[] })[] {
  // The words that go with a call in a case's own history have reached the agent as text.
  const calls = history.map(
    (each): HistoryMessage => (each.toolCalls && !each.agent ? { ...each, content: "" } : each),
  );
  const pending: ChatMessage[] = [];
  return chatMessagesOf([...calls, { role: "user", content: input }]).flatMap((message) => {
    const isText = message.role !== "tool" && !("toolCalls" in message);
    if (isText) return { ...message, callsBefore: pending.splice(0) };
    pending.push(message);
    return [];
  });
}

function onlyCalls(messages: ChatMessage[], isWanted: (name: string) => boolean): ChatMessage[] {
  let kept: string[] = [];
  return messages.flatMap((message): ChatMessage[] => {
    if (message.role !== "assistant")
      return message.role === "tool" && kept.includes(message.toolCallId) ? [message] : [];
    const toolCalls = message.toolCalls?.filter(({ name }) => isWanted(name)) ?? [];
    kept = toolCalls.map(({ id }) => id);
    return toolCalls.length > 0 ? [{ ...message, toolCalls }] : [];
  });
}
