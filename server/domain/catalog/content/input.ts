import { z } from "zod";
import {
  id,
  jsonObject,
  list,
  name,
  nonBlankText,
  optionalText,
  text,
  withDefault,
} from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { historyInput, simulatedUserInput, toolMockInput } from "./conversation-input.ts";

export const metricChoiceInput = z.strictObject({
  name,
  label: withDefault(name.max(LIMITS.labelLength).nullable(), null).describe("Tells apart several uses of one metric."),
  threshold: withDefault(z.number().min(0).max(1).nullable(), null),
  options: withDefault(jsonObject, {}),
});

/** What a case, or one turn of it, expects and how it is graded. */
const expectationsInput = z.strictObject({
  expectedOutput: optionalText.describe("What a good answer contains. The target never sees it."),
  context: list(nonBlankText).describe(
    "Reference facts, for Faithfulness, Hallucination and the Contextual metrics. The target never sees them.",
  ),
  rubric: optionalText.describe("What GEval grades the answer against. It needs that metric."),
  expectedToolCalls: list(z.strictObject({ name, arguments: withDefault(jsonObject.nullable(), null) })).describe(
    "The tools that the target should call, in order, for ToolCorrectness.",
  ),
  expectedStatus: withDefault(z.int().min(100).max(599).nullable(), null).describe(
    "The HTTP status that the target should answer with, for StatusCode.",
  ),
  metrics: list(metricChoiceInput, LIMITS.metricsPerCase).describe("What must all pass for the case to pass."),
});

export const turnInput = z.strictObject({
  input: nonBlankText.describe("What the user says."),
  ...expectationsInput.shape,
});

/**
 * What a case sends, what it expects and how it is graded. A run pins this, and the case's fingerprint covers it.
 * Every API, suite files, import and export take their fields and descriptions from here.
 */
export const caseContentInput = z.strictObject({
  input: withDefault(text, "").describe(
    "The message that is sent to the target. It is empty in a case with turns, and optional with a simulated user.",
  ),
  history: historyInput.describe("The conversation before the prompt, with any tool calls and their results."),
  variables: withDefault(jsonObject, {}).describe(
    "Values for the target's instructions or body template, as an object.",
  ),
  toolResults: withDefault(jsonObject, {}).describe(
    "What each blocked tool call is answered with when no mock matches it, as an object keyed by tool name.",
  ),
  ...expectationsInput.shape,
  mustPass: withDefault(z.boolean(), false).describe(
    "Whether a run in which this case does not pass is kept from passing, whatever its pass rate.",
  ),
  turns: list(turnInput, LIMITS.turns).describe(
    "A scripted conversation, in place of one input. The case's own metrics then see all of it.",
  ),
  user: withDefault(simulatedUserInput.nullable(), null).describe(
    "A model that plays the user, in place of scripted turns. The case's input, if any, is its opening line.",
  ),
  toolMocks: list(toolMockInput).describe(
    "Results and failures of tool calls, by their arguments. The first match wins.",
  ),
});

/** A test case's shape. The rules that depend on its owner and on the installed metrics are in `rules.ts`. */
export const testCaseInput = z.strictObject({
  name: name.describe("A short name for the case."),
  key: withDefault(name.nullable(), null).describe(
    "Identifies the case within its target or suite, across edits, imports and runs. The default comes from the name.",
  ),
  ...caseContentInput.shape,
  judgeModelId: withDefault(id.nullable(), null).describe(
    "The judge. Null means the suite's, or else the target's own model.",
  ),
  tags: list(name).describe("Words to select the case by."),
  metadata: withDefault(jsonObject, {}).describe(
    "Anything else to keep with the case, as an object. Plugins can read it, and changing it makes no result stale.",
  ),
  enabled: withDefault(z.boolean(), true).describe(
    "Whether the case is part of its target's or suite's runs and coverage.",
  ),
});

export type Expectations = z.output<typeof expectationsInput>;
export type ScriptedTurn = z.output<typeof turnInput>;
export type CaseContent = z.output<typeof caseContentInput>;
export type TestCaseInput = z.input<typeof testCaseInput>;
export type TestCaseFields = z.output<typeof testCaseInput>;
