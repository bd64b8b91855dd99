import type { HistoryMessage } from "../../../../engine/generation/history.ts";
import type { TestCaseInput } from "../../../catalog/content/input.ts";
import { replayOf } from "../../../catalog/replay/replay.ts";
import { BadValue } from "../fields/values.ts";

/** What the user says of the answers that a log records. */
export const ANSWER_QUALITIES = ["GOOD", "BAD"] as const;
export type AnswerQuality = (typeof ANSWER_QUALITIES)[number];

export const TAKEN_FOR_BAD =
  "The last answer is kept as what went wrong, and the case fails until the agent does better. If the answers are good ones, use --answers good.";

interface ChatReading {
  answers: AnswerQuality | undefined;
  note(message: string): void;
}

/**
 * A chat that ends with the user's message is a history and a prompt. One that goes on to an answer is a log. It is
 * replayed if it has tool calls or its answer is bad, and otherwise its answer is the expected one, as in a fine-tuning file.
 */
export function caseOfChat(
  messages: HistoryMessage[],
  expectedOutput: string | null,
  { answers, note }: ChatReading,
): Partial<TestCaseInput> {
  const last = messages.at(-1);
  if (last?.role === "user" || last?.role === "system") return { history: messages.slice(0, -1), input: last.content };

  const hasCalls = messages.some(({ toolCalls }) => toolCalls);
  if (hasCalls || answers === "BAD") {
    const replay = replayOf(messages, { isGood: answers === "GOOD", expectedOutput });
    if (!replay) throw new BadValue("The messages must hold one from the user.");
    if (!answers) note(TAKEN_FOR_BAD);
    // The last turn has taken over the expected output.
    return { ...replay, expectedOutput: null };
  }

  const prompt = messages.at(-2);
  if (!last || !prompt || prompt.role === "assistant") throw new BadValue("The messages must end with a prompt.");
  if (!answers && expectedOutput === null) {
    note(
      "The assistant's last message is taken for the expected output. If the answers are bad ones, use --answers bad.",
    );
  }
  return { history: messages.slice(0, -2), input: prompt.content, expectedOutput: expectedOutput ?? last.content };
}
