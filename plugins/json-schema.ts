import { defineMetric, MissingInput, z } from "proofrun/plugin";
import { compileSchema, describeErrors, usableSchema } from "./shared/compile-schema.ts";

const FENCED = /^```\w*\r?\n([\s\S]*)```$/;
const LONG_CONSTANT = /"(?:const":"?-?|enum":\[[^\]]*)\d{16}/;
const LONG_INTEGER = /(?<=^|[\s:,[])-?\d{16,}(?=\s*(?:[,}\]]|$))/g;

export default defineMetric({
  name: "JsonSchema",
  version: "1",
  description: "The answer is JSON, and fits a JSON Schema if one is given.",
  defaultThreshold: 1,
  // A schema's patterns can backtrack for years.
  timeoutSeconds: 5,
  options: z.strictObject({
    schema: usableSchema.default({}).describe("Draft 2020-12, or draft-07 if its $schema says so."),
    allowFences: z.boolean().default(false).describe("Accept JSON inside a Markdown code fence."),
  }),
  score({ output, options: { schema, allowFences } }) {
    const fenced = FENCED.exec(output.trim())?.[1];
    if (fenced !== undefined && !allowFences) {
      return { score: 0, reason: "The answer is in a code fence, so it is not JSON. allowFences would accept that." };
    }
    let value: unknown;
    try {
      value = JSON.parse(fenced ?? output);
    } catch (error) {
      return { score: 0, reason: `The answer is not JSON: ${(error as SyntaxError).message}.` };
    }
    if (LONG_CONSTANT.test(JSON.stringify(schema)) && hasRoundedInteger(fenced ?? output)) {
      throw new MissingInput("A schema's const or enum cannot tell integers beyond 2^53 apart. Check them with Regex.");
    }
    const validate = compileSchema(schema);
    if (validate(value)) {
      return {
        score: 1,
        reason: `The answer is JSON${Object.keys(schema).length > 0 ? " that fits the schema" : ""}.`,
      };
    }
    return { score: 0, reason: `The answer does not fit the schema: ${describeErrors(validate)}.` };
  },
});

function hasRoundedInteger(json: string): boolean {
  return json.match(LONG_INTEGER)?.some((digits) => String(Number(digits)) !== digits) ?? false;
}
