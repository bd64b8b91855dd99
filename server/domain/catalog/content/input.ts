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

export const metricChoiceInput = z.strictObject({
  name,
  threshold: withDefault(z.number().min(0).max(1).nullable(), null),
  options: withDefault(jsonObject, {}),
});

/** What a case sends, what it expects and how it is graded. A run pins this, and the case's fingerprint covers it. */
export const caseContentInput = z.strictObject({
  input: nonBlankText,
  history: list(z.strictObject({ role: z.enum(["system", "user", "assistant"]), content: text })),
  variables: withDefault(jsonObject, {}),
  toolResults: withDefault(jsonObject, {}),
  expectedOutput: optionalText,
  context: list(nonBlankText),
  rubric: optionalText,
  expectedToolCalls: list(z.strictObject({ name, arguments: withDefault(jsonObject.nullable(), null) })),
  expectedStatus: withDefault(z.int().min(100).max(599).nullable(), null),
  metrics: list(metricChoiceInput, LIMITS.metricsPerCase),
  mustPass: withDefault(z.boolean(), false),
});

/** A test case's shape. The rules that depend on its owner and on the installed metrics are in `rules.ts`. */
export const testCaseInput = z.strictObject({
  name,
  /** Null derives one from the name. */
  key: withDefault(name.nullable(), null),
  ...caseContentInput.shape,
  judgeModelId: withDefault(id.nullable(), null),
  tags: list(name),
  metadata: withDefault(jsonObject, {}),
  enabled: withDefault(z.boolean(), true),
});

export type CaseContent = z.output<typeof caseContentInput>;
export type TestCaseInput = z.input<typeof testCaseInput>;
export type TestCaseFields = z.output<typeof testCaseInput>;
