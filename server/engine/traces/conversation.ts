import type { HistoryMessage } from "../generation/history.ts";
import { type Exchange, exchangesOf } from "./exchanges.ts";
import { ancestry, type Span } from "./span.ts";
import { asHistory, claim, type ToolUse, useOfSpan, usesIn, withUses } from "./tool-use.ts";

/** One request to an app, as its user saw it. */
export interface TracedConversation {
  /** What was said before, as far as the app sent that to its model. */
  history: HistoryMessage[];
  /** The user's message and all that followed. Empty when the app sends no content. */
  turn: HistoryMessage[];
  input: string | null;
  /** Null when there is no answer, or none yet. */
  output: string | null;
  error: string | null;
  /** Null when no retrieval was traced, which is not the same as finding nothing. */
  retrievedContext: string[] | null;
}

export function conversationOf(spans: Span[]): TracedConversation {
  const [main, ...others] = exchangesOf(spans);
  const [history, said] = splitAtLastTurn(main);
  const turn = said.length > 0 ? withUses(asRequested(said, main?.request), usesElsewhere(spans, others)) : [];
  const last = turn.at(-1);
  const retrievals = spans.filter(({ passages }) => passages);
  return {
    history,
    turn,
    input: turn[0]?.content ?? null,
    output: last?.role === "assistant" && !last.toolCalls ? last.content : null,
    error: (main ?? spans.find(({ convention }) => convention))?.error ?? null,
    retrievedContext: retrievals.length > 0 ? [...new Set(retrievals.flatMap(({ passages = [] }) => passages))] : null,
  };
}

/** The last turn begins with one message of the user, made of all that were sent in a row. */
function splitAtLastTurn(exchange: Exchange | undefined): [history: HistoryMessage[], turn: HistoryMessage[]] {
  const messages = exchange?.messages.map(asHistory) ?? [];
  const end = messages.findLastIndex(({ role }) => role === "user") + 1;
  if (end === 0) return [[], []];
  const start = messages.findLastIndex(({ role }, index) => index < end && role !== "user") + 1;
  const content = messages
    .slice(start, end)
    .map(({ content }) => content)
    .join("\n\n");
  return [messages.slice(0, start), [{ role: "user", content }, ...messages.slice(end)]];
}

/** A model's prompt may wrap the user's words in a template, and an app may change the model's answer. */
function asRequested(turn: HistoryMessage[], request: Span | undefined): HistoryMessage[] {
  const asked = request?.input?.findLast(({ role }) => role === "user")?.content;
  const answered = request?.output?.findLast(({ role }) => role === "assistant")?.content;
  const requested = asked ? turn.with(0, { role: "user", content: asked }) : turn;
  if (!answered) return requested;
  const last = requested.at(-1);
  const beforeAnswer = last?.role === "assistant" && !last.toolCalls ? requested.slice(0, -1) : requested;
  return [...beforeAnswer, { role: "assistant", content: answered }];
}

/** The tools that have spans of their own, and those that only another exchange tells of. */
function usesElsewhere(spans: Span[], others: Exchange[]): ToolUse[] {
  const ancestorsOf = ancestry(spans);
  // Two libraries may each trace the same call, one inside the other.
  const tools = spans.filter((span) => span.call && ancestorsOf(span)[0]?.call?.name !== span.call.name);
  const traced = tools.flatMap(useOfSpan);
  const unclaimed = [...traced];
  const told = others.flatMap((exchange) => usesIn(splitAtLastTurn(exchange)[1]));
  return [...traced, ...told.filter(({ call }) => !claim(unclaimed, call))];
}
