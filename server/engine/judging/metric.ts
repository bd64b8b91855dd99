import { z } from "zod";
import { type FieldIssue, messageOf } from "../../platform/core/errors.ts";
import { Fault } from "../../platform/core/fault.ts";
import { type Checked, check } from "../../platform/core/input.ts";
import type { Json, JsonObject } from "../../platform/core/json.ts";
import { withDigitStrings } from "../../platform/core/long-integers.ts";
import { type Metric, type MetricInput, type MetricResult, REQUIREMENTS, type Verdict } from "./plugin.ts";
import type { MetricInfo } from "./types.ts";

const MAX_RESULT_LENGTH = 4_000_000;

const aboutShape = z.object({
  // The name is also that of the judge's reply schema, and this is what servers accept there.
  name: z.string().regex(/^[A-Za-z][\w-]{0,63}$/, "Must be up to 64 letters, digits, _ or -, starting with a letter."),
  version: z.string().min(1).max(100),
  description: z.string().min(1).max(2000),
  defaultThreshold: z.number().min(0).max(1),
  requires: z.array(z.enum(REQUIREMENTS)).default([]),
  timeoutSeconds: z.number().positive().max(3600).optional(),
  memoryMebibytes: z.number().positive().optional(),
});
const metricShape = aboutShape.extend({
  options: z.instanceof(z.ZodType, { error: "Must be a zod 4 schema." }).optional(),
  score: z.custom((value) => typeof value === "function", "Must be a function."),
});
const descriptionShape = aboutShape.extend({ optionsSchema: z.record(z.string(), z.json()).nullable() });

export const verdictShape: z.ZodType<Verdict> = z.object({
  text: z.string(),
  verdict: z.string(),
  reason: z.string(),
  faulted: z.boolean(),
});

const skippedShape = z.object({ skipped: z.literal(true), reason: z.string() });
const scoredShape = z.object({
  score: z.number().min(0).max(1),
  reason: z.string(),
  verdicts: z.array(verdictShape).optional(),
  details: z.unknown().optional(),
  // A plugin written before this field existed may return something else under its name.
  warnings: z.array(z.string()).optional().catch(undefined),
});

/** All that is known about a metric apart from its code. It can be sent between processes. */
export type Description = Omit<MetricInfo, "builtIn"> & Pick<Metric, "timeoutSeconds" | "memoryMebibytes">;

/** Describes what a plugin exported, and throws when that is not a metric. */
export function describeMetric(exported: unknown): Description {
  const { options, score: _, ...about } = validMetric(metricShape, exported);
  const optionsSchema = options ? asJson(z.toJSONSchema(options, { io: "input", unrepresentable: "any" })) : null;
  return { ...about, optionsSchema: optionsSchema as JsonObject | null };
}

/** Checks a description that came from another process. */
export function readDescription(sent: unknown): Description {
  return validMetric(descriptionShape, sent);
}

function validMetric<T>(shape: z.ZodType<T>, metric: unknown): T {
  const parsed = shape.safeParse(metric);
  if (!parsed.success) throw new Error(`It is not a valid metric. ${listed(issuesOf(parsed.error))}`);
  return parsed.data;
}

/** Issues are relative to the choice, as in `options.mode`. */
export function checkOptions(name: string, schema: z.ZodType | undefined, options: JsonObject): Checked<unknown> {
  if (!schema) {
    const issues = Object.keys(options).map((key) => ({
      field: `options.${key}`,
      message: `${name} takes no options.`,
    }));
    return issues.length > 0 ? { issues } : { value: options };
  }
  const checked = check(schema, withDigitStrings(options));
  if (!checked.issues) return checked;
  return { issues: checked.issues.map(({ field, message }) => ({ field: `options${field && "."}${field}`, message })) };
}

/** The options with their defaults filled in. Throws a `Fault` when they are not valid. */
export function validOptions(name: string, schema: z.ZodType | undefined, options: JsonObject): unknown {
  const checked = checkOptions(name, schema, options);
  if (checked.issues) throw new Fault("METRIC_FAILED", `${name} has invalid options. ${listed(checked.issues)}`);
  return checked.value;
}

/** Calls a metric in this process. Resolves with a result that can be stored, or rejects with a `Fault`. */
export async function callMetric(metric: Metric, input: MetricInput): Promise<MetricResult> {
  try {
    const options = validOptions(metric.name, metric.options, input.options);
    return validResult(metric.name, await metric.score({ ...withDigitStrings(input), options }));
  } catch (error) {
    throw faultOf(metric.name, error);
  }
}

/** What an error from a metric's code means for its score. */
export function faultOf(metric: string, error: unknown): Fault {
  if (error instanceof Fault) return error;
  // By name, since a plugin that has Proofrun installed beside it throws its own copy of the class.
  if (error instanceof Error && error.name === "MissingInput") {
    return new Fault("MISSING_INPUT", `${metric} cannot score this case. ${error.message}`);
  }
  return new Fault("METRIC_FAILED", `${metric} threw an error: ${messageOf(error).slice(0, 2000)}`);
}

/** Throws a `Fault` for a result that cannot be stored. */
export function validResult(metric: string, result: unknown): MetricResult {
  const invalid = (why: string) => new Fault("METRIC_FAILED", `${metric} returned an invalid result. ${why}`);
  if (typeof result !== "object" || result === null)
    throw invalid("Return {score, reason} or {skipped: true, reason}.");
  const parsed = ("skipped" in result && result.skipped ? skippedShape : scoredShape).safeParse(result);
  if (!parsed.success) throw invalid(listed(issuesOf(parsed.error)));
  if ("skipped" in parsed.data) return parsed.data;
  try {
    return { ...parsed.data, details: asJson(parsed.data.details ?? null) };
  } catch (error) {
    throw invalid(`details: ${messageOf(error)}`);
  }
}

function asJson(value: unknown): Json {
  const text = JSON.stringify(value) ?? "null";
  if (text.length > MAX_RESULT_LENGTH) throw new Error(`Must be at most ${MAX_RESULT_LENGTH} characters of JSON.`);
  return JSON.parse(text);
}

export function issuesOf(error: z.ZodError): FieldIssue[] {
  return error.issues.map(({ path, message }) => ({ field: path.join("."), message: message.replace(/\.?$/, ".") }));
}

export function listed(issues: FieldIssue[]): string {
  return issues
    .slice(0, 5)
    .map(({ field, message }) => (field ? `${field}: ${message}` : message))
    .join(" ");
}
