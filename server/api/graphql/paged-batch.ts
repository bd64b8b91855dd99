import type { Caller } from "../../domain/workspaces/caller.ts";
import type { Page } from "../../platform/db/page.ts";
import { inBatches } from "./batch.ts";
import type { Context } from "./builder.ts";

/** `inBatches` for a connection inside a list: the parents that ask for the same page share one look-up. */
export function pagesInBatches<Row>(
  lookUp: (caller: Caller, parentIds: string[], page: Page) => Promise<Map<string, Row[]>>,
): (context: Context, key: { id: string; page: Page }) => Promise<Row[]> {
  return inBatches((caller, keys) => {
    const started = new Map<string, Promise<Map<string, Row[]>>>();
    const parentIds = [...new Set(keys.map(({ id }) => id))];
    const pages = keys.map(async ({ id, page }) => {
      const same = JSON.stringify(page);
      const rows = started.get(same) ?? lookUp(caller, parentIds, page);
      started.set(same, rows);
      // The caller may reverse its rows, and a parent may be asked for twice.
      return [...((await rows).get(id) ?? [])];
    });
    return Promise.all(pages);
  });
}
