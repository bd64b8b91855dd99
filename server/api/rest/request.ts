import type { HonoRequest } from "hono";
import { z } from "zod";
import { messageOf, Refusal } from "../../platform/core/errors.ts";
import { parse } from "../../platform/core/input.ts";
import { isJsonObject, type JsonObject } from "../../platform/core/json.ts";
import { parseExact } from "../../platform/core/long-integers.ts";
import { type Performable, refuseKnownMistakes } from "./conventions/operation.ts";

const UTF8 = new TextDecoder("utf-8", { fatal: true });

/** An operation's input: the query parameters that it knows, and the fields of the body. */
export async function inputOf(request: HonoRequest, operation: Performable): Promise<JsonObject> {
  const { method, query = {} } = operation;
  const parameters = Object.entries(query).flatMap(([name, schema]) => {
    const text = request.query(name);
    return text ? [[name, isNumeric(schema) && /^-?[\d.]+$/.test(text) ? Number(text) : text]] : [];
  });
  const body = method === "POST" || method === "PATCH" ? await bodyOf(request) : {};
  return { ...Object.fromEntries(parameters), ...unwrapped(body, operation) };
}

function isNumeric(schema: z.ZodType): boolean {
  return (schema instanceof z.ZodOptional ? schema.unwrap() : schema) instanceof z.ZodNumber;
}

/** No body is the same as an empty object. The content type is not looked at, so that `curl -d` is enough. */
async function bodyOf(request: HonoRequest): Promise<JsonObject> {
  const bytes = await request.arrayBuffer();
  let body: unknown;
  try {
    body = parseExact(UTF8.decode(bytes).trim() || "{}");
  } catch (error) {
    throw new Refusal("BAD_REQUEST", `The body is not JSON in UTF-8: ${messageOf(error).toWellFormed()}`);
  }
  if (!isJsonObject(body)) throw new Refusal("BAD_REQUEST", "The body must be a JSON object.");
  return body;
}

function unwrapped(body: JsonObject, operation: Performable): JsonObject {
  if (!operation.wrapper) return body;
  const { key, required } = operation.wrapper;
  const { [key]: fields, ...beside } = body;
  if (fields === undefined && !required) return body;
  if (!isJsonObject(fields)) {
    throw new Refusal("BAD_REQUEST", `Put the fields under ${key}, as in {"${key}": {"name": "..."}}.`);
  }
  refuseKnownMistakes(operation, beside);
  parse(z.strictObject({}), beside);
  return fields;
}
