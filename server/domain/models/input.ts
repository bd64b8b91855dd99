import { z } from "zod";
import { concurrency, headers, httpUrl, jsonObject, name, withDefault } from "../../platform/core/input.ts";

/** Body fields that Proofrun sets itself, or whose replies it could not read. */
const RESERVED_PARAMETERS = ["model", "messages", "tools", "stream", "n"];

const price = withDefault(z.number().min(0).max(1e9).nullable(), null);

export const modelInput = z.strictObject({
  name,
  baseUrl: httpUrl.refine((url) => !/[?#]/.test(url), "Must not have a query. Put its parameters in `query`."),
  model: name,
  apiKey: z
    .string()
    .trim()
    .max(8192)
    .regex(/^[\x21-\x7e]*$/, "Must be ASCII text without spaces.")
    .nullish()
    .transform((key) => key || null),
  headers: withDefault(headers, {}),
  query: withDefault(z.record(name, z.string().max(2048)), {}),
  parameters: withDefault(
    jsonObject.refine(
      (parameters) => !RESERVED_PARAMETERS.some((reserved) => reserved in Object(parameters)),
      `Must not set any of: ${RESERVED_PARAMETERS.join(", ")}.`,
    ),
    {},
  ),
  inputPrice: price,
  outputPrice: price,
  concurrency: withDefault(concurrency, 8),
});

export type ModelFields = z.output<typeof modelInput>;
