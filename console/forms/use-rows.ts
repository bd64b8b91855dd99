import { useState } from "react";
import { type Field, useField } from "./form.tsx";

export interface Row<Item> {
  /** Stays with the row when it moves, and so does whatever its fields hold, such as half-written JSON. */
  key: number;
  path: string;
  item: Item;
}

export interface Rows<Item> {
  rows: Row<Item>[];
  /** Makes the list these rows in this order, followed by any new items. */
  arrange(kept: Row<Item>[], added?: Item[]): void;
  props: Field<Item[]>["props"];
}

/** The list at a path of the form. */
export function useRows<Item>(path: string): Rows<Item> {
  const { value, set, props } = useField<Item[] | null | undefined>(path);
  const [{ keys, unused }, setKeys] = useState({ keys: [] as number[], unused: 0 });
  const rows = (value ?? []).map((item, index) => ({
    key: keys[index] ?? unused + index,
    path: `${path}.${index}`,
    item,
  }));
  function arrange(kept: Row<Item>[], added: Item[] = []) {
    set([...kept.map(({ item }) => item), ...added]);
    setKeys({ keys: kept.map(({ key }) => key), unused: unused + rows.length });
  }
  return { rows, arrange, props };
}
