/** The shape of an `ExportTraceServiceRequest`, as JSON or as decoded protobuf. Unknown fields are ignored. */
import { z } from "zod";
import { withDefault } from "../../platform/core/input.ts";
import { isJsonObject, type Json, type JsonObject } from "../../platform/core/json.ts";
import { exactNumber, plainText } from "../../platform/core/long-integers.ts";

/** Of lists and maps inside an attribute. Messages need about six. */
const DEEPEST = 32;
/** The year 2200. */
const LATEST_MS = 7_258_118_400_000;

const repeated = <T extends z.ZodType>(item: T) => withDefault(z.array(item), []);
const optionalText = withDefault(z.string(), "");
const attributes = repeated(z.unknown()).transform((pairs) => new Map(entriesOf(pairs, DEEPEST)));
const milliseconds = z
  .unknown()
  .transform((nanoseconds) => Number(plainText(String(nanoseconds ?? 0))) / 1e6)
  .pipe(z.number().min(0).max(LATEST_MS));

/** OTLP's JSON has hexadecimal ids, but a protobuf library that writes JSON gives base64. */
const id = (bytes: number) =>
  z
    .union([z.string(), z.instanceof(Uint8Array)])
    .transform((given) => {
      if (typeof given !== "string") return Buffer.from(given).toString("hex");
      return given.endsWith("=") ? Buffer.from(given, "base64").toString("hex") : given.toLowerCase();
    })
    .pipe(z.string().regex(new RegExp(`^(?!0+$)[0-9a-f]{${bytes * 2}}$`), `Must be ${bytes} bytes, not all zero.`));

/** Its spans are checked one by one, so that a bad one does not cost the others. */
export const otlpRequest = z.object({
  resourceSpans: repeated(
    z.object({
      resource: z.object({ attributes }).nullish(),
      scopeSpans: repeated(z.object({ spans: repeated(z.unknown()) })),
    }),
  ),
});

export const otlpSpan = z.object({
  traceId: id(16),
  spanId: id(8),
  parentSpanId: id(8).optional().catch(undefined),
  name: optionalText,
  startTimeUnixNano: milliseconds,
  endTimeUnixNano: milliseconds,
  attributes,
  droppedAttributesCount: withDefault(z.coerce.number(), 0),
  events: repeated(z.object({ name: optionalText, attributes })),
  status: z.object({ code: z.union([z.number(), z.string()]).nullish(), message: optionalText }).nullish(),
});

export type OtlpSpan = z.output<typeof otlpSpan>;

function entriesOf(pairs: unknown, levels: number): [string, Json][] {
  const keyed = Array.isArray(pairs) ? pairs.filter(isJsonObject) : [];
  return keyed.flatMap(({ key, value }) => (typeof key === "string" ? [[key, plainValue(value, levels)]] : []));
}

function plainValue(value: unknown, levels: number): Json {
  if (!isJsonObject(value) || levels === 0) return null;
  // A decoded protobuf message inherits a default for each field that is not set.
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue }: JsonObject = { ...value };
  if (typeof stringValue === "string") return stringValue;
  if (typeof boolValue === "boolean") return boolValue;
  if (intValue != null) return exactNumber(plainText(String(intValue)));
  if (typeof doubleValue === "number") return doubleValue;
  if (isJsonObject(kvlistValue)) return Object.fromEntries(entriesOf(kvlistValue.values, levels - 1));
  if (!isJsonObject(arrayValue)) return null;
  return Array.isArray(arrayValue.values) ? arrayValue.values.map((item) => plainValue(item, levels - 1)) : [];
}
