import type { HistoryMessage } from "../../../engine/generation/history.ts";
import { defaultChoice } from "../../../engine/judging/choice.ts";
import type { MetricChoice } from "../../../engine/judging/types.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { Expectations, TestCaseFields } from "../content/input.ts";
import { setApart } from "../content/merge.ts";
import { mocksOf, realCalls, withoutFreeText } from "./mocks.ts";
import { rubricAgainst } from "./rubric.ts";

/** What is known of a real conversation's last answer. With nothing given, it is known only to be bad. */
export interface Lesson extends Partial<Pick<Expectations, "expectedOutput" | "context" | "metrics">> {
  /** Makes the answer and its tool calls what the case expects. */
  isGood?: boolean;
  whatWentWrong?: string | null;
  /** Tools that should not have been called for it. */
  forbiddenTools?: string[];
}

/** All of a case but its name, key and tags. */
export interface Replay extends Pick<TestCaseFields, "history" | "toolMocks" | "metadata"> {
  turns: ({ input: string } & Partial<Expectations>)[];
}

/**
 * Turns a real conversation into a case: the user's messages become turns, the tools' results become mocks, and the last
 * turn is graded by the lesson. What precedes the user's first message, such as a system message, becomes the history.
 * Null when the user said nothing.
 */
export function replayOf(messages: HistoryMessage[], lesson: Lesson = {}): Replay | null {
  const starts = turnStarts(messages).slice(-LIMITS.turns);
  const turns = starts.map((start, index) => messages.slice(start, starts[index + 1]));
  const last = turns.at(-1);
  if (!last) return null;

  const answer = answerOf(last);
  const expected = lesson.isGood ? expectingTheSame(last, lesson) : expectingBetter(last, lesson);
  const wentWrong = { answer, note: lesson.whatWentWrong ?? null };
  return {
    history: messages.slice(0, starts[0]),
    turns: turns.map((turn) => ({ input: inputOf(turn), ...(turn === last && expected) })),
    toolMocks: mocksOf(turns.flatMap(realCalls), callsThatLedToIt(turns, lesson)),
    metadata: lesson.isGood ? {} : { whatWentWrong: wentWrong },
  };
}

/** Where each turn begins. Messages that the user sent in a row are one turn. */
export function turnStarts(messages: HistoryMessage[]): number[] {
  return messages.flatMap(({ role }, index) => (role === "user" && messages[index - 1]?.role !== "user" ? index : []));
}

function inputOf(turn: HistoryMessage[]): string {
  return turn.flatMap(({ role, content }) => (role === "user" ? content : [])).join("\n\n");
}

/** Empty when the turn broke off before the assistant answered. */
function answerOf(turn: HistoryMessage[]): string {
  const last = turn.at(-1);
  return last?.role === "assistant" && !last.toolCalls ? last.content.trim() : "";
}

function expectingTheSame(turn: HistoryMessage[], lesson: Lesson): Partial<Expectations> {
  const { expectedOutput, context = [], metrics = [], forbiddenTools = [] } = lesson;
  return {
    expectedOutput: expectedOutput ?? (answerOf(turn) || null),
    expectedToolCalls: realCalls(turn).map((call) => ({ name: call.name, arguments: withoutFreeText(call.arguments) })),
    context,
    metrics: [...metrics, ...bans(forbiddenTools, metrics)],
  };
}

function expectingBetter(turn: HistoryMessage[], lesson: Lesson): Partial<Expectations> {
  const { whatWentWrong = null, expectedOutput = null, context = [], metrics = [], forbiddenTools = [] } = lesson;
  const answer = answerOf(turn);
  const calls = realCalls(turn);
  const breaksABan = calls.some(({ name }) => forbiddenTools.includes(name));
  const needsRubric = whatWentWrong !== null || (expectedOutput === null && !breaksABan);
  // Where the fault lay in a call, the same words may well be right. Otherwise they fail, whatever a judge makes of them.
  const notAgain = answer && !breaksABan ? [differentFrom(answer)] : [];
  return {
    expectedOutput,
    context,
    rubric: needsRubric ? rubricAgainst(answer, calls, whatWentWrong) : null,
    metrics: [...metrics, ...bans(forbiddenTools, metrics), ...notAgain],
  };
}

function bans(forbidden: string[], others: MetricChoice[]): MetricChoice[] {
  return forbidden.length > 0
    ? [setApart({ ...defaultChoice("ToolCorrectness"), options: { forbidden } }, others)]
    : [];
}

function differentFrom(value: string): MetricChoice {
  return { ...defaultChoice("ExactMatch"), label: "not the bad answer", options: { value, negate: true } };
}

/** An agent that never sees the results that led to a forbidden call would pass without being put to the test. */
function callsThatLedToIt(turns: HistoryMessage[][], { forbiddenTools = [] }: Lesson): number {
  const calls = turns.flatMap(realCalls);
  const earlier = turns.slice(0, -1).flatMap(realCalls).length;
  return calls.findIndex(({ name }, index) => index >= earlier && forbiddenTools.includes(name));
}
