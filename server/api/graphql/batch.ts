import DataLoader from "dataloader";
import type { Caller } from "../../domain/workspaces/caller.ts";
import type { Context } from "./builder.ts";

/**
 * Turns a look-up of many keys, which answers in their order, into one of a single key: a field's look-ups for a whole
 * page share one call. Nothing is cached, since a subscription keeps its context while the data changes.
 */
export function inBatches<Key, Value>(
  lookUp: (caller: Caller, keys: readonly Key[]) => Promise<Value[]>,
): (context: Context, key: Key) => Promise<Value> {
  const loaders = new WeakMap<Caller, DataLoader<Key, Value>>();
  return ({ caller }, key) => {
    const loader = loaders.get(caller) ?? new DataLoader((keys) => lookUp(caller, keys), { cache: false });
    loaders.set(caller, loader);
    return loader.load(key);
  };
}

/** For an id in a definition or a result, which may outlive what it names. */
export function byId<Row extends { id: string }>(
  find: (caller: Caller, where: { workspaceId: string; id: { in: string[] } }) => Promise<Row[]>,
): (context: Context, id: string | null) => Promise<Row | null> | null {
  const load = inBatches(async (caller, ids: readonly string[]) => {
    const rows = await find(caller, { workspaceId: caller.workspaceId, id: { in: [...new Set(ids)] } });
    const found = new Map(rows.map((row) => [row.id, row]));
    return ids.map((id) => found.get(id) ?? null);
  });
  return (context, id) => (id === null ? null : load(context, id));
}
