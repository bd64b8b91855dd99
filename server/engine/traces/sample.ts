import { historyEntries } from "../conversation/samples.ts";
import { textOnly } from "../generation/history.ts";
import type { Sample } from "../judging/plugin.ts";
import { sampleOf } from "../judging/sample.ts";
import type { TranscriptEntry } from "../judging/transcript.ts";
import { conversationOf, type TracedConversation } from "./conversation.ts";
import { latencyOf, toolsOf, usageOf } from "./facts.ts";
import type { Span } from "./span.ts";

/** As in a run, the history is turn 0 and the request is turn 1. */
export function transcriptOf({ history, turn }: TracedConversation): TranscriptEntry[] {
  return [...historyEntries(history), ...historyEntries(turn).map((entry) => ({ ...entry, turn: 1 }))];
}

/** What a metric sees of a trace. */
export function sampleOfTrace(spans: Span[]): Sample {
  const conversation = conversationOf(spans);
  const { history, turn, input, output, retrievedContext } = conversation;
  // An app that traces only its agent as a whole may have called any tool.
  const showsCalls = spans.some(({ kind }) => kind === "MODEL" || kind === "TOOL");
  const calls = turn.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id, ...call }) => call));
  return sampleOf({
    input: input ?? "",
    output: output ?? "",
    history: textOnly(history),
    transcript: transcriptOf(conversation),
    toolCalls: showsCalls || calls.length > 0 ? calls : null,
    retrievedContext,
    tools: toolsOf(spans),
    latencyMs: latencyOf(spans),
    usage: usageOf(spans),
  });
}
