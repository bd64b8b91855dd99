import { readFile } from "node:fs/promises";
import { z } from "zod";
import { caseContentInput } from "../../domain/catalog/content/input.ts";
import { textOnly } from "../../engine/generation/history.ts";
import type { Sample } from "../../engine/judging/plugin.ts";
import { sampleOf } from "../../engine/judging/sample.ts";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import { type Checked, check, json, jsonObject, text } from "../../platform/core/input.ts";

const { history, expectedOutput, context, rubric, expectedToolCalls, expectedStatus, variables } =
  caseContentInput.shape;

const toolCalls = z
  .array(z.object({ name: z.string(), arguments: json.default({}), agent: z.string().optional() }))
  .nullable()
  .default(null);

const entry = z.strictObject({
  kind: z.enum(["USER_MESSAGE", "MESSAGE", "REASONING", "TOOL_CALL", "TOOL_RESULT", "DELEGATION"]),
  speaker: text.default("assistant"),
  subject: text.nullable().default(null),
  content: text,
  turn: z.int().min(0).default(1),
  isError: z.boolean().optional(),
});

const sampleInput = z.strictObject({
  input: text.default(""),
  history,
  output: text,
  expectedOutput,
  context,
  retrievedContext: z.array(text).nullable().default(null),
  rubric,
  variables,
  metadata: jsonObject.default({}),
  userGoal: text.nullable().default(null),
  turn: z.int().min(1).nullable().default(null),
  turns: z
    .array(z.strictObject({ input: text, output: text, toolCalls }))
    .min(1)
    .exactOptional(),
  transcript: z.array(entry).exactOptional(),
  tools: z.array(z.object({ name: z.string(), parameters: jsonObject.nullable().default(null) })).default([]),
  knownTools: z.array(z.string()).exactOptional(),
  toolCalls,
  expectedToolCalls,
  statusCode: expectedStatus,
  expectedStatus,
  latencyMs: z.number().min(0).default(0),
  usage: z
    .strictObject({ calls: z.int(), inputTokens: z.int(), outputTokens: z.int(), cost: z.number().nullable() })
    .default(sampleOf({}).usage),
});

/** A sample that a user wrote down. Only `output` is required. */
export function checkSample(fields: object): Checked<Sample> {
  const checked = check(sampleInput, fields);
  return checked.issues ? checked : { value: sampleOf({ ...checked.value, history: textOnly(checked.value.history) }) };
}

export async function readNamedFile(file: string): Promise<Buffer> {
  return readFile(file).catch((error) => {
    throw new SetupError(`Cannot read ${file}. ${messageOf(error)}`);
  });
}
