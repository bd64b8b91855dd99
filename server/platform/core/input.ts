import { z } from "zod";
import { type FieldIssue, invalidInput } from "./errors.ts";
import { isJsonObject, type Json, type JsonObject } from "./json.ts";
import { LIMITS } from "./limits.ts";
import { plainText } from "./long-integers.ts";

export const name = z.string().overwrite(plainText).trim().min(1).max(LIMITS.nameLength);
export const text = z.string().overwrite(plainText).max(LIMITS.textLength);
export const nonBlankText = text.regex(/\S/, "Must not be blank.");
/** Text that may be left out. Blank text counts as left out. */
export const optionalText = text.nullish().transform((value) => (value?.trim() ? value : null));
/** An id inside an input. Whether it names anything is checked where it is looked up. */
export const id = z.string().min(1).max(100).toLowerCase();
export const json = z.unknown() as z.ZodType<Json, Json>;
export const jsonObject = z
  .unknown()
  .refine(isJsonObject, "Must be a JSON object.")
  .meta({ type: "object" }) as z.ZodType<JsonObject, JsonObject>;
export const concurrency = z.int().min(1).max(LIMITS.concurrency);

export const httpUrl = z
  .url({ protocol: /^https?$/, error: "Must be an http:// or https:// URL." })
  .max(LIMITS.urlLength)
  .refine(
    (url) => !/^https?:\/\/[^/?#]*@/i.test(url),
    "Must not hold a user name or password. Send those in a header.",
  );

export const headers = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]{1,200}$/, "Not a valid header name."),
  z
    .string()
    .max(8192)
    .regex(/^[\t\x20-\x7e]*$/, "A header's value must be one line of ASCII text."),
);

/** Makes a field optional: left out or null, it takes `fallback`. */
export function withDefault<T extends z.ZodType>(
  schema: T,
  fallback: z.output<T>,
): z.ZodPipe<z.ZodOptional<z.ZodNullable<T>>, z.ZodTransform<z.output<T>, z.output<T> | null | undefined>> {
  // Each use gets its own copy. This runs a dozen times for every case, and `structuredClone` is far slower.
  const json = JSON.stringify(fallback);
  return schema.nullish().transform((value): z.output<T> => value ?? JSON.parse(json));
}

/** A list that may be left out. */
export function list<T extends z.ZodType>(
  item: T,
  max: number = LIMITS.listLength,
): ReturnType<typeof withDefault<z.ZodArray<T>>> {
  return withDefault(z.array(item).max(max), []);
}

/** The fields of `changes` laid over `current`: a field that is left out keeps its value. */
export function patched(current: object, changes: object): Record<string, unknown> {
  return { ...current, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
}

export type Checked<T> = { value: T; issues?: undefined } | { issues: FieldIssue[] };

/** Validates input, and also what no schema should have to: text that cannot be stored, and runaway size. */
export function check<T extends z.ZodType>(schema: T, input: unknown): Checked<z.output<T>> {
  const unstorable = findUnstorable(input, []);
  if (unstorable) return { issues: [unstorable] };
  const result = schema.safeParse(input, { error: plainMessage });
  if (result.success) return { value: result.data };
  return { issues: result.error.issues.flatMap((issue) => fieldIssues(issue, [])) };
}

function fieldIssues(issue: z.core.$ZodIssue, parent: PropertyKey[]): FieldIssue[] {
  const path = [...parent, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => ({ field: [...path, key].join("."), message: "Not a known field." }));
  }
  // Where only one of a union's options takes this type of value, its complaints say more than the union's.
  const isWrongType = (inner: z.core.$ZodIssue) => inner.code === "invalid_type" && inner.path.length === 0;
  const [fitting, another] = issue.code === "invalid_union" ? issue.errors.filter((all) => !all.some(isWrongType)) : [];
  if (fitting && !another) return fitting.flatMap((inner) => fieldIssues(inner, path));
  return [{ field: path.join("."), message: issue.message }];
}

/** Like `check`, but refuses the request. */
export function parse<T extends z.ZodType>(schema: T, input: unknown): z.output<T> {
  const checked = check(schema, input);
  if (checked.issues) throw invalidInput(checked.issues);
  return checked.value;
}

function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined || issue.input === null) return "Required.";
      return `Must be ${TYPE_NAMES[issue.expected] ?? issue.expected}.`;
    case "invalid_value":
      return `Must be one of: ${issue.values.join(", ")}.`;
    case "invalid_key":
      return issue.issues[0]?.message;
    case "too_small":
      if (issue.origin === "string" && issue.minimum === 1) return "Must not be blank.";
      return bound(issue.inclusive ? "at least" : "more than", issue.minimum, issue.origin);
    case "too_big":
      return bound(issue.inclusive ? "at most" : "less than", issue.maximum, issue.origin);
    default:
      return undefined;
  }
}

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

function bound(relation: string, limit: number | bigint, origin: string): string {
  const amount = `${relation} ${limit.toLocaleString("en")}`;
  if (origin === "string") return `Must have ${amount} characters.`;
  return origin === "array" ? `Must have ${amount} ${limit === 1 ? "item" : "items"}.` : `Must be ${amount}.`;
}

function findUnstorable(value: unknown, path: string[]): FieldIssue | undefined {
  const issue = (message: string) => ({ field: path.slice(0, 8).join(".").toWellFormed(), message });
  if (typeof value === "string") {
    if (value.includes("\0")) return issue("Holds a NUL character (U+0000), which cannot be stored.");
    return value.isWellFormed() ? undefined : issue("Holds half of a surrogate pair, which is not valid Unicode.");
  }
  if (typeof value === "number") return Number.isFinite(value) ? undefined : issue("Must be a finite number.");
  if (typeof value !== "object" || value === null) return undefined;
  if (path.length >= LIMITS.jsonDepth) return issue(`Is nested more than ${LIMITS.jsonDepth} levels deep.`);
  // A schema looks at every item before it looks at the length, which for a million of them would take seconds.
  if ((Array.isArray(value) ? value : Object.keys(value)).length > LIMITS.jsonWidth) {
    return issue(`No list or object can have more than ${LIMITS.jsonWidth.toLocaleString("en")} items.`);
  }
  for (const [key, child] of Object.entries(value)) {
    path.push(key);
    const found = findUnstorable(key, path) ?? findUnstorable(child, path);
    path.pop();
    if (found) return found;
  }
  return undefined;
}
