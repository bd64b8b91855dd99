import { stringify } from "safe-stable-stringify";
import { type EarlierCall, type HistoryMessage, resultsOf } from "../../../engine/generation/history.ts";
import type { ToolMock } from "../../../engine/generation/types.ts";
import type { JsonObject } from "../../../platform/core/json.ts";

/** A call that was really made. Its result is missing when the conversation broke off, or the log leaves it out. */
export interface RealCall extends EarlierCall {
  result: HistoryMessage | undefined;
}

/** Three words or more, as in a search query or a reason. No model words those the same way twice. */
const FREE_TEXT = /\S\s+\S+\s+\S/;

export function realCalls(messages: HistoryMessage[]): RealCall[] {
  return messages.flatMap(({ toolCalls }, index) => {
    const results = toolCalls ? resultsOf(messages, index) : [];
    return (toolCalls ?? []).map((call, position) => ({ ...call, result: results[position] }));
  });
}

export function withoutFreeText(given: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(given).filter(([, value]) => typeof value !== "string" || !FREE_TEXT.test(value)),
  );
}

/**
 * Mocks that answer each call as the real tool did. A call that was repeated gets its results in their order, and the
 * last one from then on. The first `requiredCalls` calls make their mocks required.
 */
export function mocksOf(calls: RealCall[], requiredCalls: number): ToolMock[] {
  const exact = toldApartByFreeText(calls);
  const mocks: ToolMock[] = [];
  const latest = new Map<string, { mock: ToolMock; uses: number }>();
  for (const [index, { name: tool, arguments: given, result }] of calls.entries()) {
    if (!result) continue;
    const when = exact.has(tool) ? given : withoutFreeText(given);
    const mock: ToolMock = { tool, when, ...outcomeOf(result), times: null, required: index < requiredCalls };
    const key = stringify([tool, when]);
    const earlier = latest.get(key);
    if (earlier?.mock.result === mock.result && earlier.mock.error === mock.error) {
      earlier.uses++;
      continue;
    }
    if (earlier) earlier.mock.times = earlier.uses;
    latest.set(key, { mock, uses: 1 });
    mocks.push(mock);
  }
  // The first match wins, so a mock that asks for fewer arguments must not stand before one that asks for more.
  return mocks.sort((a, b) => Object.keys(b.when).length - Object.keys(a.when).length);
}

/** The tools with two calls that differ in nothing but their free text. */
function toldApartByFreeText(calls: RealCall[]): Set<string> {
  const tools = new Set<string>();
  const seen = new Map<string, string>();
  for (const { name, arguments: given } of calls) {
    const key = stringify([name, withoutFreeText(given)]);
    const whole = stringify([given]);
    if ((seen.get(key) ?? whole) !== whole) tools.add(name);
    seen.set(key, whole);
  }
  return tools;
}

function outcomeOf({ content, isError }: HistoryMessage): Pick<ToolMock, "result" | "error"> {
  // A mock's error gets this prefix back when it is replayed.
  return isError
    ? { result: null, error: content.replace(/^Error: /, "").trim() || "The call failed." }
    : { result: content, error: null };
}
