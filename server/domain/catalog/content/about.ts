import type { z } from "zod";
import { type TestCaseFields, testCaseInput } from "./input.ts";

/** What each field of an input means, as its schema describes it. */
export function descriptionsOf<Shape extends Record<string, z.ZodType>>(
  schema: z.ZodObject<Shape>,
): Record<keyof Shape, string> {
  const entries = Object.entries(schema.shape).map(([field, { description }]) => [field, description]);
  return Object.fromEntries(entries);
}

export const ABOUT_CASE: Record<keyof TestCaseFields, string> = descriptionsOf(testCaseInput);
