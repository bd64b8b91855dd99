import { NO_USAGE } from "../../platform/core/usage.ts";
import type { Sample } from "./plugin.ts";

/** A sample that did not come from a run: whatever is not given is empty or unknown. */
export function sampleOf(fields: Partial<Sample>): Sample {
  return {
    input: "",
    history: [],
    output: "",
    expectedOutput: null,
    context: [],
    retrievedContext: null,
    rubric: null,
    toolCalls: null,
    expectedToolCalls: [],
    statusCode: null,
    expectedStatus: null,
    latencyMs: 0,
    usage: { ...NO_USAGE, cost: null },
    ...fields,
  };
}
