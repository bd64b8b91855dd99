import { z } from "zod";

/** Outputs are described as inputs too. That leaves their objects open, so a new field breaks no client. */
export const JSON_SCHEMA_OPTIONS = {
  io: "input",
  override({ jsonSchema }) {
    if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  },
} satisfies z.core.ToJSONSchemaParams;

/** A JSON Schema that refers to nothing else. */
export function jsonSchemaOf(type: z.ZodType): Record<string, unknown> {
  const { $schema, ...schema } = z.toJSONSchema(type, JSON_SCHEMA_OPTIONS);
  return schema;
}
