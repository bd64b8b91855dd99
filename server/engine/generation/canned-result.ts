import { isDeepStrictEqual } from "node:util";
import { includesJson, type Json, type JsonObject } from "../../platform/core/json.ts";
import { asText } from "../../platform/core/json-path.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import { TOOLS_ARE_OFF, type TranscriptEntry } from "../judging/transcript.ts";
import type { ChatToolCall } from "../providers/types.ts";
import { argumentsOf } from "./model-turn.ts";
import type { Prompt } from "./types.ts";

const BAD_ARGUMENTS = "The arguments were not valid JSON, so this call was not run.";

/** The model is told `content`, and the transcript keeps all of it. */
export type CannedResult = Pick<TranscriptEntry, "content" | "isError" | "mock">;

/** What stands in for a tool's real result. It counts the use of a mock in `prompt`, so ask once for each call. */
export function cannedResult(call: ChatToolCall, prompt: Prompt): CannedResult {
  const given = argumentsOf(call);
  if (given === undefined) return { content: BAD_ARGUMENTS, isError: true };
  const mocked = mockedResult(call.name, given, prompt);
  if (mocked) {
    countUses([mocked], prompt);
    return mocked;
  }
  const { toolResults } = prompt;
  return { content: Object.hasOwn(toolResults, call.name) ? asText(toolResults[call.name] ?? null) : TOOLS_ARE_OFF };
}

/** The result of the first mock that matches a call and is not used up. */
function mockedResult(name: string, given: Json, { toolMocks = [] }: Prompt): CannedResult | null {
  const matches = (when: JsonObject) => Object.keys(when).length === 0 || includesJson(given, when);
  const index = toolMocks.findIndex(
    ({ tool, when, times, uses }) => tool === name && uses < (times ?? Infinity) && matches(when),
  );
  const mock = toolMocks[index];
  if (!mock) return null;
  if (mock.error !== null) return { ...failedResult(mock.error), mock: index };
  return { content: asText(mock.result), mock: index };
}

export function failedResult(message: string): CannedResult {
  return { content: `Error: ${message}`, isError: true };
}

/** An agent behind a URL answers its own calls. A mock is known to be used only if the agent reports that very result. */
export function recognisedResult(name: string, given: Json, reported: CannedResult, prompt: Prompt): CannedResult {
  const mocked = mockedResult(name, given, prompt);
  const parsed = ({ content }: CannedResult) => parseJson(content) ?? content;
  if (!mocked || !isDeepStrictEqual(parsed(mocked), parsed(reported))) return reported;
  countUses([mocked], prompt);
  return mocked;
}

/** The transcript is the record of what was used, so the counts can be made again from it in any process. */
export function countUses(results: CannedResult[], { toolMocks = [] }: Pick<Prompt, "toolMocks">): void {
  for (const result of results) {
    const mock = toolMocks[result.mock ?? -1];
    if (mock) mock.uses++;
  }
}
