import { Ajv, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { LRUCache } from "lru-cache";
import { z } from "proofrun/plugin";

const ERRORS_IN_REASON = 5;

// The standard says to ignore unknown keywords, and schemas taken from OpenAPI documents have many.
const OPTIONS: Options = { strict: false, allErrors: true, logger: false, ownProperties: true };

let drafts: { draft07: Ajv; draft2020: Ajv } | undefined;

const compiled = new LRUCache<string, ValidateFunction>({ max: 200, memoMethod: (json) => compile(JSON.parse(json)) });

/** Throws when the schema is invalid, or refers to one elsewhere: nothing is fetched. Runs none of its patterns. */
export function compileSchema(schema: Record<string, unknown>): ValidateFunction {
  return compiled.memo(JSON.stringify(schema));
}

export const usableSchema = z.record(z.string(), z.unknown()).superRefine((schema, context) => {
  try {
    compileSchema(schema);
  } catch (error) {
    context.addIssue({ code: "custom", message: `Not a usable JSON Schema: ${(error as Error).message}.` });
  }
});

/** What was wrong with the last value that it was given. */
export function describeErrors({ errors }: ValidateFunction): string {
  const described = (errors ?? []).slice(0, ERRORS_IN_REASON).map(({ instancePath, message, params }) => {
    const property = "additionalProperty" in params ? ` (${params.additionalProperty})` : "";
    return `${instancePath || "the top level"} ${message}${property}`;
  });
  return described.join("; ");
}

function compile({ $schema, ...schema }: Record<string, unknown>): ValidateFunction {
  // Ajv would return a promise for such a schema, and a promise is truthy.
  if (schema.$async) throw new Error("$async is not supported");
  drafts ??= { draft07: formats.default(new Ajv(OPTIONS)), draft2020: formats.default(new Ajv2020(OPTIONS)) };
  const ajv = /draft-0[467]/.test(String($schema)) ? drafts.draft07 : drafts.draft2020;
  try {
    return ajv.compile(schema);
  } finally {
    // Otherwise one case's $id would clash with, or be reachable from, another's.
    ajv.removeSchema();
  }
}
