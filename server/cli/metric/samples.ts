import { readFile } from "node:fs/promises";
import { z } from "zod";
import { caseContentInput } from "../../domain/catalog/content/input.ts";
import { textOnly } from "../../engine/generation/history.ts";
import type { Sample } from "../../engine/judging/plugin.ts";
import { sampleOf } from "../../engine/judging/sample.ts";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import { type Checked, check, json, text } from "../../platform/core/input.ts";

const { history, expectedOutput, context, rubric, expectedToolCalls, expectedStatus } = caseContentInput.shape;

const sampleInput = z.strictObject({
  input: text.default(""),
  history,
  output: text,
  expectedOutput,
  context,
  retrievedContext: z.array(text).nullable().default(null),
  rubric,
  toolCalls: z
    .array(z.object({ name: z.string(), arguments: json.default({}) }))
    .nullable()
    .default(null),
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
