import { validate } from "uuid";
import { z } from "zod";
import { LIMITS } from "../../../platform/core/limits.ts";
import { everyPage, type Page } from "../../../platform/db/page.ts";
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
  /** All of them, unless there is `unread`. */
  items: Item[];
  next_after?: string;
  unread?: Unread<Item>;
}

/** What belongs at the end of one of an output's lists. REST sends it as it is read. No batch is empty. */
export interface Unread<Item = unknown> {
  list: Item[];
  batches: AsyncIterable<Item[]>;
}

type Present<Row, Item> = (rows: Row[]) => Item[] | Promise<Item[]> | AsyncIterable<Item[]>;

/** A page of a concept's list, or with an infinite `limit` all of it. Where that takes many batches, the later ones are left `unread`. */
export async function listed<Row extends { id: string }, Item>(
  { limit, after }: Pick<Page, "limit" | "after">,
  list: (page: Page) => Promise<Row[]>,
  present: Present<Row, Item>,
): Promise<Listed<Item>> {
  if (limit === Number.POSITIVE_INFINITY) return begun(presented(everyPage(list, after), present));
  const rows = await list({ limit: limit + 1, after });
  const start = await begun(presented([rows.slice(0, limit)], present));
  return rows.length > limit ? { ...start, next_after: rows[limit - 1]?.id } : start;
}

/** An output with nothing left unread, for an answer that cannot be streamed or must be read within a transaction. */
export async function readToEnd<Output extends { unread?: unknown }>({
  unread,
  ...output
}: Output): Promise<Omit<Output, "unread">> {
  if (!unread) return output;
  const { list, batches } = unread as Unread;
  for await (const batch of batches) list.push(...batch);
  return output;
}

async function* presented<Row, Item>(
  pages: Iterable<Row[]> | AsyncIterable<Row[]>,
  present: Present<Row, Item>,
): AsyncGenerator<Item[]> {
  for await (const rows of pages) {
    const items = await present(rows);
    for await (const batch of Array.isArray(items) ? [items] : items) if (batch.length > 0) yield batch;
  }
}

async function begun<Item>(batches: AsyncGenerator<Item[]>): Promise<Listed<Item>> {
  const first = await batches.next();
  const second = await batches.next();
  if (second.done) return { items: first.value ?? [] };
  const items = [...first.value, ...second.value];
  return { items, unread: { list: items, batches } };
}
