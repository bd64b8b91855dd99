import { z } from "zod";
import { LIMITS } from "../../../platform/core/limits.ts";

/** A list of variants, in a request or in a file. */
export function variantList<Item extends z.ZodType<{ name: string }>>(item: Item): z.ZodArray<Item> {
  return z
    .array(item)
    .min(2)
    .max(LIMITS.variants)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "Two variants have the same name.");
}
