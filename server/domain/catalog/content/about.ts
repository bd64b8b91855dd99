import type { TestCaseFields } from "./input.ts";

/** What each field of a case means, for every API to describe it with. */
export const ABOUT_CASE: Record<keyof TestCaseFields, string> = {
  name: "A short name for the case.",
  key: "Identifies the case within its target or suite, across edits, imports and runs. The default comes from the name.",
  input: "The message that is sent to the target.",
  history: "The conversation before the prompt.",
  variables: "Values for the target's instructions or body template, as an object.",
  toolResults: "What each blocked tool call is answered with, as an object keyed by tool name.",
  expectedOutput: "What a good answer contains. The target never sees it. Required unless the case is in a suite.",
  context: "Reference facts, for Faithfulness, Hallucination and the Contextual metrics. The target never sees them.",
  rubric: "What GEval grades the answer against. It needs that metric.",
  expectedToolCalls: "The tools that the target should call, in order, for ToolCorrectness.",
  expectedStatus: "The HTTP status that the target should answer with, for StatusCode.",
  metrics: "What must all pass for the case to pass. At least one, unless the case is in a suite.",
  mustPass: "Whether a run in which this case does not pass is kept from passing, whatever its pass rate.",
  judgeModelId: "The judge. Null means the suite's, or else the target's own model.",
  tags: "Words to select the case by.",
  metadata: "Anything else to keep with the case, as an object. It has no effect on a run.",
  enabled: "Whether the case is part of its target's or suite's runs and coverage.",
};
