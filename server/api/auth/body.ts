import type { Context } from "hono";
import { Refusal } from "../../platform/core/errors.ts";

export function bodyOf(c: Context): Promise<unknown> {
  return c.req.json().catch(() => {
    throw new Refusal("BAD_REQUEST", "The body must be JSON.");
  });
}
