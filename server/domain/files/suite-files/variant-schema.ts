import { z } from "zod";
import { name, nonBlankText, text } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { toolInput } from "../../catalog/targets/input.ts";
import { variantList } from "../../results/experiments/input.ts";
import { partSpec } from "./target-schema.ts";

const instructions = z.union([text, z.strictObject({ file: nonBlankText }), z.strictObject({ name, text })], {
  error: "Must be text, { file: PATH } or { name: NAME, text: TEXT }.",
});

const prompt = z.union([nonBlankText, z.strictObject({ name, text: nonBlankText })], {
  error: "Must be text, or { name: NAME, text: TEXT }.",
});

/** What a variant can change. */
const settings = z.strictObject({
  target: partSpec.describe("A whole target, in place of the file's."),
  version: z.int().min(1).describe("The number of a version of an existing target. The default is the live one."),
  model: name.describe("The target's model."),
  instructions: instructions.describe("The target's system prompt."),
  prompt: prompt.describe("What is sent in place of each case's input. It may hold {{input}} and {{variables.NAME}}."),
  tools: z.array(toolInput).max(LIMITS.listLength).describe("The agent's tools."),
  maxSteps: z.int().min(1).max(100).describe("The most turns that the model may take."),
});

export type Settings = Partial<z.output<typeof settings>>;
export type Matrix = { [Field in keyof Settings]?: NonNullable<Settings[Field]>[] };

const axes = Object.entries(settings.shape).map(([field, value]) => [
  field,
  z.array(value).min(1).optional().describe(`The values to try. ${value.description}`),
]);

export const matrixSpec = z.strictObject(Object.fromEntries(axes)).superRefine((matrix, context) => {
  const size = Object.values(matrix as Matrix).reduce((product, values) => product * values.length, 1);
  if (size >= 2 && size <= LIMITS.variants) return;
  context.addIssue({ code: "custom", message: `Must make from 2 to ${LIMITS.variants} variants, and makes ${size}.` });
}) as z.ZodType<Matrix>;

export const variantsSpec: z.ZodType<(Settings & { name: string })[]> = variantList(
  settings.partial().extend({ name: name.describe("What reports call it.") }),
);
