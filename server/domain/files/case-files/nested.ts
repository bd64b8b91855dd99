import { isJsonObject, type Json, type JsonObject } from "../../../platform/core/json.ts";
import { columnsOf } from "./formats/objects.ts";
import type { Records } from "./formats/records.ts";

/** Objects whose keys are the user's own: promptfoo's `vars`, LangSmith's `inputs` and `outputs`, Langfuse's `input`. */
const GROUPS = ["vars", "input", "inputs", "outputs"];

/** Gives each key of such an object a column, such as `vars.query`. */
export function flattened(file: Records): Records {
  if (!file.records.some(({ values }) => hasGroup(values))) return file;
  const records = file.records.map((record) => ({ ...record, values: flatten(record.values) }));
  return { ...file, records, columns: columnsOf(records) };
}

/** A column's group, if it came out of one, and its own name. */
export function splitColumn(column: string): { group: string | null; leaf: string } {
  const group = GROUPS.find((each) => column.startsWith(`${each}.`));
  return group ? { group, leaf: column.slice(group.length + 1) } : { group: null, leaf: column };
}

function hasGroup(values: JsonObject): boolean {
  return GROUPS.some((group) => isJsonObject(values[group]));
}

function flatten(values: JsonObject): JsonObject {
  if (!hasGroup(values)) return values;
  return Object.fromEntries(
    Object.entries(values).flatMap(([column, value]): [string, Json][] =>
      GROUPS.includes(column) && isJsonObject(value) && !("role" in value && "content" in value)
        ? Object.entries(value).map(([key, inner]) => [`${column}.${key}`, inner])
        : [[column, value]],
    ),
  );
}
