import type { HistoryMessage } from "../generation/history.ts";
import type { TracedConversation } from "./conversation.ts";

/**
 * A request with all that led up to it. The `earlier` traces of its thread, oldest first, stand in for a history that
 * the app keeps at its model's server, and give back the tool calls that many apps leave out of theirs.
 */
export function wholeConversation(
  { history, turn }: TracedConversation,
  earlier: TracedConversation[],
): HistoryMessage[] {
  if (history.length === 0) return [...earlier.flatMap(({ turn }) => turn), ...turn];
  const whole: HistoryMessage[] = [];
  for (const message of history) {
    const asked = whole.at(-1);
    const isPlainAnswer = asked?.role === "user" && message.role === "assistant" && !message.toolCalls;
    const traced =
      isPlainAnswer && earlier.findLast(({ input, output }) => input === asked.content && output === message.content);
    whole.push(...(traced ? traced.turn.slice(1) : [message]));
  }
  return [...whole, ...turn];
}
