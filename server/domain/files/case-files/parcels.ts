import { setImmediate as yieldToEvents } from "node:timers/promises";
import { deserialize, serialize } from "node:v8";

/** Part of a long list, packed for another thread. Copying a whole list between threads would block both meanwhile. */
export type Parcel<Item> = Uint8Array & { readonly holds?: Item };

export function pack<Item>(items: Item[]): Parcel<Item> {
  return serialize(items);
}

/** Lets other work go on between parcels. */
export async function unpack<Item>(parcels: Parcel<Item>[]): Promise<Item[]> {
  const items: Item[] = [];
  for (const parcel of parcels) {
    items.push(...deserialize(parcel));
    await yieldToEvents();
  }
  return items;
}
