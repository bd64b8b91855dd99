import { asText } from "../../platform/core/json-path.ts";
import type { TurnResult } from "../generation/conversation.ts";
import { type HistoryMessage, resultsOf, textOnly } from "../generation/history.ts";
import type { Answer } from "../generation/types.ts";
import type { Sample } from "../judging/plugin.ts";
import { type TranscriptEntry, userEntry } from "../judging/transcript.ts";
import { messagesOf } from "./progress.ts";

/** The parts of a sample that tell what happened, as against what was expected. */
export type Happened = Pick<Sample, keyof TurnResult | "history" | "turn" | "turns" | "transcript">;

/**
 * What a metric sees of one turn, or with `turn` null, of the whole. The whole has every message as its input and every
 * answer as its output, so that a metric that knows nothing of turns still misses nothing that was said.
 */
export function happenedIn(
  asked: { input: string; history: HistoryMessage[] },
  answer: Answer,
  turn: number | null,
): Happened {
  const { conversation } = answer;
  const turns = (conversation?.turns ?? [{ ...answer, input: asked.input }]).slice(0, turn ?? undefined);
  const entries = conversation
    ? answer.transcript.filter((entry) => (entry.turn ?? 0) <= turns.length)
    : [userEntry(asked.input, 1), ...answer.transcript.map((entry) => ({ ...entry, turn: 1 }))];
  const judged = turn === null ? turns : turns.slice(-1);
  const { toolCalls, retrievedContext, statusCode, latencyMs, usage } = (turn !== null && turns.at(-1)) || answer;
  return {
    input: judged.map(({ input }) => input).join("\n\n"),
    output: judged.map(({ output }) => output ?? "").join("\n\n"),
    history: [...textOnly(asked.history), ...messagesOf(turns.slice(0, -judged.length))],
    toolCalls,
    retrievedContext,
    statusCode,
    latencyMs,
    usage,
    turn,
    turns: turns.map(({ input, output, toolCalls }) => ({ input, output: output ?? "", toolCalls })),
    transcript: [...historyEntries(asked.history), ...entries],
  };
}

/** A history as turn 0 of a transcript. Its system messages were said to nobody, and are left out. */
export function historyEntries(history: HistoryMessage[]): TranscriptEntry[] {
  return history.flatMap(({ role, content, toolCalls = [] }, index): TranscriptEntry[] => {
    if (role === "user") return [userEntry(content, 0)];
    if (role !== "assistant") return [];
    const entry = (kind: TranscriptEntry["kind"], subject: string | null, content: string): TranscriptEntry => ({
      kind,
      speaker: "assistant",
      subject,
      content,
      turn: 0,
    });
    const results = resultsOf(history, index);
    return [
      ...(content.trim() ? [entry("MESSAGE", null, content)] : []),
      ...toolCalls.flatMap(({ name, arguments: given }, call) => {
        const made = entry("TOOL_CALL", name, asText(given));
        const result = results[call];
        // A case's history has every result, but a trace may lack one.
        if (!result) return [made];
        return [made, { ...entry("TOOL_RESULT", name, result.content), ...(result.isError && { isError: true }) }];
      }),
    ];
  });
}
