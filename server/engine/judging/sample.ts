import { asText } from "../../platform/core/json-path.ts";
import { NO_USAGE } from "../../platform/core/usage.ts";
import type { Sample } from "./plugin.ts";
import { type TranscriptEntry, userEntry } from "./transcript.ts";

/** A sample that did not come from a run: whatever is not given is empty or unknown. */
export function sampleOf(fields: Partial<Sample>): Sample {
  const { input = "", output = "", toolCalls = null } = fields;
  const said = (kind: TranscriptEntry["kind"], subject: string | null, content: string): TranscriptEntry => ({
    kind,
    speaker: "assistant",
    subject,
    content,
    turn: 1,
  });
  const calls = (toolCalls ?? []).map((call) => said("TOOL_CALL", call.name, asText(call.arguments)));
  return {
    input,
    history: [],
    output,
    turn: null,
    turns: [{ input, output, toolCalls }],
    transcript: [userEntry(input, 1), ...calls, said("MESSAGE", null, output)],
    userGoal: null,
    variables: {},
    metadata: {},
    expectedOutput: null,
    context: [],
    retrievedContext: null,
    rubric: null,
    toolCalls,
    expectedToolCalls: [],
    tools: [],
    statusCode: null,
    expectedStatus: null,
    latencyMs: 0,
    usage: { ...NO_USAGE, cost: null },
    ...fields,
  };
}
