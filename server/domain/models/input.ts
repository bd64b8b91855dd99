import { z } from "zod";
import { concurrency, headers, httpUrl, jsonObject, name, withDefault } from "../../platform/core/input.ts";
import { APIS } from "../../platform/core/model-apis.ts";
import { amountInput } from "./prices.ts";

/** Body fields that Proofrun sets itself, or whose replies it could not read. */
const RESERVED_PARAMETERS = ["model", "messages", "tools", "stream", "n"];

export const DEFAULT_CONCURRENCY = 8;

const price = withDefault(z.number().min(0).max(1e9).nullable(), null);

const sharedLimit = withDefault(z.int().min(1).max(1e9).nullable(), null);

const baseUrl = httpUrl.refine((url) => !/[?#]/.test(url), "Must not have a query. Put its parameters in `query`.");

const entraInput = z.strictObject({
  tenantId: name,
  clientId: name,
  clientSecret: z.string().trim().min(1).max(8192),
  authority: withDefault(baseUrl, "https://login.microsoftonline.com"),
  scope: withDefault(name, "https://cognitiveservices.azure.com/.default"),
});

export const modelInput = z.strictObject({
  name,
  baseUrl,
  api: withDefault(z.enum(APIS).nullable(), null),
  model: name,
  apiKey: z
    .string()
    .trim()
    .max(8192)
    .regex(/^[\x21-\x7e]*$/, "Must be ASCII text without spaces.")
    .nullish()
    .transform((key) => key || null),
  headers: withDefault(headers, {}),
  entra: withDefault(entraInput.nullable(), null),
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
  cachedInputPrice: price,
  concurrency: withDefault(concurrency, DEFAULT_CONCURRENCY),
  monthlyBudget: amountInput,
  maxInFlight: sharedLimit,
  requestsPerMinute: sharedLimit,
  tokensPerMinute: sharedLimit,
});

export type ModelFields = z.output<typeof modelInput>;
