import { z } from "zod";

/** The schemas that /openapi.json knows by name, and a generated client as types. */
export const COMPONENTS = new Map<string, z.ZodType>();

export function component<T extends z.ZodType>(name: string, schema: T): T {
  COMPONENTS.set(name, schema);
  return schema;
}

// These two state their formats without the long patterns that zod's own would add to every schema.
export const uuid = z.string().meta({ format: "uuid" });
export const time = z.string().meta({ format: "date-time" });

export const estimate = z.object({ value: z.number(), low: z.number(), high: z.number() });

/** What MCP has to say where REST answers 204. */
export const deletion = z.object({ id: uuid, deleted: z.literal(true) });
