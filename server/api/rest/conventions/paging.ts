import { validate } from "uuid";
import { z } from "zod";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { Page } from "../../../platform/db/page.ts";
import { uuid } from "./components.ts";

export const pageQuery = {
  limit: z.int().min(1).max(LIMITS.pageSize).optional().describe("How many to answer with at most."),
  after: uuid
    .refine(validate, "Not a cursor of this list.")
    .optional()
    .describe("The `next_after` of the page before."),
};

/** What an output has beside its list. REST also makes a `Link` header of it. */
export const pageEnd = {
  next_after: uuid.optional().describe("Present only when there is more. Send it as `after` for the next page."),
};

export interface Listed<Item> {
  items: Item[];
  next_after?: string;
}

/** Up to `limit` rows of a concept's list. However many that is, they are read and presented a page at a time. */
export async function listed<Row extends { id: string }, Item>(
  { limit, after }: Pick<Page, "limit" | "after">,
  list: (page: Page) => Promise<Row[]>,
  present: (rows: Row[]) => Item[] | Promise<Item[]>,
): Promise<Listed<Item>> {
  const items: Item[] = [];
  let cursor = after;
  while (items.length < limit) {
    const size = Math.min(limit - items.length, LIMITS.pageSize);
    const rows = await list({ limit: size + 1, after: cursor });
    items.push(...(await present(rows.slice(0, size))));
    if (rows.length <= size) return { items };
    cursor = rows[size - 1]?.id;
  }
  return { items, next_after: cursor };
}
