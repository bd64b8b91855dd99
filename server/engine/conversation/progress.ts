import { NO_USAGE } from "../../platform/core/usage.ts";
import type { Conversation, ConversationEnding, TurnResult } from "../generation/conversation.ts";
import { appendTrail, newTrail } from "../generation/trail.ts";
import type { Answer, StepResult } from "../generation/types.ts";
import type { Message } from "../judging/plugin.ts";
import { userEntry } from "../judging/transcript.ts";

/** A conversation's turns added up as one answer. It has no output until it has come to a proper end. */
export type ConversationSoFar = Answer & { conversation: Conversation };

export function newConversation(): ConversationSoFar {
  const conversation = { turns: [], pendingMove: null, ending: null, userUsage: NO_USAGE };
  return { ...newTrail(), output: null, latencyMs: 0, conversation };
}

export function withChanges(soFar: ConversationSoFar, changes: Partial<Conversation>): ConversationSoFar {
  return { ...soFar, conversation: { ...soFar.conversation, ...changes } };
}

export function withTurn(soFar: ConversationSoFar, input: string, answer: Answer): ConversationSoFar {
  const { output, toolCalls, retrievedContext, statusCode, latencyMs, usage } = answer;
  const turns = [
    ...soFar.conversation.turns,
    { input, output, toolCalls, retrievedContext, statusCode, latencyMs, usage },
  ];
  const turn = turns.length;
  const inTurn = <T>(items: T[]) => items.map((item) => ({ ...item, turn }));
  const next = withChanges(soFar, { turns, pendingMove: null });
  appendTrail(next, { ...answer, transcript: [userEntry(input, turn), ...inTurn(answer.transcript)] });
  return {
    ...next,
    latencyMs: soFar.latencyMs + latencyMs,
    steps: [...soFar.steps, ...inTurn(answer.steps)],
    stepScores: [...soFar.stepScores, ...inTurn(answer.stepScores)],
  };
}

/** Its output is the last answer. */
export function finished(soFar: ConversationSoFar, ending: ConversationEnding): ConversationSoFar {
  const output = soFar.conversation.turns.at(-1)?.output ?? null;
  return { ...withChanges(soFar, { ending, pendingMove: null }), output };
}

/** The test step at which a workflow stopped, if it did. */
export function failedStepOf({ steps }: Answer): StepResult | undefined {
  return steps.find(({ kind, status }) => kind === "TEST" && status !== "PASSED");
}

/** What the user and the target said to each other in these turns. */
export function messagesOf(turns: TurnResult[]): Message[] {
  return turns.flatMap(({ input, output }): Message[] => [
    { role: "user", content: input },
    { role: "assistant", content: output ?? "" },
  ]);
}
