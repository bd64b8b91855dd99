import { isJsonObject } from "../../platform/core/json.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import { countUses } from "../generation/canned-result.ts";
import type { HistoryMessage } from "../generation/history.ts";
import type { Prompt } from "../generation/types.ts";
import { type TranscriptEntry, toolExchanges } from "../judging/transcript.ts";
import type { ConversationSoFar } from "./progress.ts";
import type { Scenario } from "./scenario.ts";

/** This is all of a case that a target is shown. */
export function firstPrompt({ history, variables, toolResults, toolMocks }: Scenario, input: string): Prompt {
  const unused = toolMocks.map(({ tool, when, result, error, times }) => ({
    tool,
    when,
    result,
    error,
    times,
    uses: 0,
  }));
  return { input, history, variables, toolResults, ...(unused.length > 0 && { toolMocks: unused }) };
}

/** It is made from what is stored, so it is the same on any worker and after any crash. */
export function nextPrompt(scenario: Scenario, input: string, { transcript, conversation }: ConversationSoFar): Prompt {
  const earlier = conversation.turns.flatMap(({ input, output }, index): HistoryMessage[] => [
    { role: "user", content: input },
    ...toolMessages(transcript.filter(({ turn }) => turn === index + 1)),
    { role: "assistant", content: output ?? "" },
  ]);
  const prompt = firstPrompt(scenario, input);
  countUses(transcript, prompt);
  return { ...prompt, history: [...prompt.history, ...earlier], turn: conversation.turns.length + 1 };
}

/** A call whose result is unknown is left out, since no model takes one without the other. */
function toolMessages(transcript: TranscriptEntry[]): HistoryMessage[] {
  const entryBefore = new Map(transcript.map((entry, index) => [entry, transcript[index - 1]]));
  return toolExchanges(transcript).flatMap(({ call, result }): HistoryMessage[] => {
    if (!result) return [];
    const agent = call.speaker;
    const before = entryBefore.get(call);
    const content = before?.kind === "MESSAGE" && before.speaker === agent ? before.content : "";
    const given = parseJson(call.content);
    const toolCalls = [{ name: call.subject ?? "", arguments: isJsonObject(given) ? given : {} }];
    return [
      { role: "assistant", content, toolCalls, agent },
      { role: "tool", content: result.content, agent, ...(result.isError && { isError: true }) },
    ];
  });
}
