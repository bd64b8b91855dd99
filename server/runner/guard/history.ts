import { objectsIn } from "../../engine/providers/formats/fields.ts";
import type { AssistantMessage, ChatMessage } from "../../engine/providers/formats/types.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import { contentIn } from "./dialects/parts.ts";
import type { Dialect } from "./dialects/types.ts";

/** What the model saw and the agent did not, on the way to one reply that the agent was given. */
export interface Withheld {
  dialect: Dialect;
  /** How many entries the agent's request had, and the text of the last. */
  after: { length: number; text: string };
  /** The turns that were withheld whole, with their results. */
  turns: ChatMessage[];
  /** The reply as the model wrote it. */
  reply: AssistantMessage;
  replyId: string;
  /** The results of the calls that were taken out of the reply. */
  results: Extract<ChatMessage, { role: "tool" }>[];
}

/** A request's conversation, which Responses also takes as one string. */
export function entriesIn(request: JsonObject, { format }: Dialect): JsonObject[] {
  const given = request[format.conversationField];
  return typeof given === "string" ? [{ role: "user", content: given }] : objectsIn(given);
}

/** The request as the model should see it: with all that was withheld put back, and `turns` at its end. */
export function restored(
  request: JsonObject,
  dialect: Dialect,
  withheld: Withheld[],
  turns: ChatMessage[],
): JsonObject {
  const write = (messages: ChatMessage[]) => {
    const added = dialect.format.writeMessages(messages);
    return dialect.fitAdded?.(added, request) ?? added;
  };
  const entries = entriesIn(request, dialect);
  // What stands in place of each of the agent's entries, so that none moves while the others are looked for.
  const places = entries.map((entry) => [entry]);
  const opening: JsonObject[] = [];
  const taken = new Set<number>();

  // Latest first: when an agent asks the same thing twice, it goes on from the second reply.
  for (const each of withheld.filter((each) => each.dialect === dialect).reverse()) {
    // The provider has stored that reply and all before it, and lacks only the results.
    if (each.replyId && request.previous_response_id === each.replyId) opening.push(...write(each.results));
    const { start, end } = spanOf(each, entries);
    if (start < 0 || taken.has(start)) continue;
    taken.add(start);
    const span = entries.slice(start, end);
    const reply = each.results.length > 0 ? write([withCalls(each, span), ...each.results]) : span;
    places.fill([], start, end)[start] = [...write(each.turns), ...reply];
  }

  if (taken.size === 0 && opening.length === 0 && turns.length === 0) return request;
  const whole = [...opening, ...places.flat(), ...write(turns)];
  return { ...request, [dialect.format.conversationField]: dialect.fitConversation?.(whole) ?? whole };
}

/** Where the agent has put the reply in its conversation. `start` is -1 if it has left it out. */
function spanOf({ dialect, after, reply }: Withheld, entries: JsonObject[]): { start: number; end: number } {
  const written = dialect.format.writeMessages([reply]);
  const ids = new Set(written.flatMap(dialect.idsIn).filter(Boolean));
  const texts = new Set(written.map(({ content }) => contentIn(content)).filter(Boolean));
  const hasId = (entry: JsonObject) => dialect.idsIn(entry).some((id) => ids.has(id));
  const hasText = (entry: JsonObject) => entry.role === "assistant" && texts.has(contentIn(entry.content));
  const isPart = (entry: JsonObject | undefined) => entry !== undefined && (hasId(entry) || hasText(entry));

  // Some servers number each reply's calls afresh, so what follows the request is searched first.
  let start = entries.findIndex((entry, index) => index >= after.length && hasId(entry));
  if (start < 0) start = entries.findLastIndex(hasId);
  // Text alone could be any reply's, so it counts only right after the message that it answered.
  const follows = contentIn(entries[after.length - 1]?.content) === after.text && isPart(entries[after.length]);
  if (start < 0 && follows && !reply.toolCalls?.length) start = after.length;
  if (start < 0) return { start, end: start };

  while (isPart(entries[start - 1])) start--;
  let end = start + 1;
  while (isPart(entries[end])) end++;
  return { start, end };
}

/** The reply with its withheld calls, and those of the others that the agent has kept in `span`. */
function withCalls({ dialect, reply, results }: Withheld, span: JsonObject[]): AssistantMessage {
  const kept = new Set([...span.flatMap(dialect.idsIn), ...results.map(({ toolCallId }) => toolCallId)]);
  // A reference gives the id of a call's item, and not that of the call.
  const referred = (reply.native?.items ?? []).filter(({ id }) => kept.has(String(id))).flatMap(dialect.idsIn);
  return { ...reply, toolCalls: reply.toolCalls?.filter(({ id }) => kept.has(id) || referred.includes(id)) };
}
