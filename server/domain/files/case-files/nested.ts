import { isJsonObject, type Json, type JsonObject } from "../../../platform/core/json.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { columnsOf } from "./formats/objects.ts";
import { mebibytes, tooLarge } from "./formats/problems.ts";
import type { Records } from "./records.ts";

/** Objects whose keys are the user's own: promptfoo's `vars`, LangSmith's `inputs` and `outputs`, Langfuse's `input`. */
const GROUPS = ["vars", "input", "inputs", "outputs"];

/** Gives each key of such an object a column, such as `vars.query`, after laying promptfoo's `defaultTest` under it. */
export function flattened(file: Records): Records {
  if (file.unit === "row") return file;
  const { defaultTest, ...others } = file.siblings;
  const defaults = isJsonObject(defaultTest) ? defaultTest : null;
  if (defaults && JSON.stringify(defaults).length * file.records.length > LIMITS.requestBytes) {
    throw tooLarge(`defaultTest expands the file to more than ${mebibytes(LIMITS.requestBytes)}`);
  }
  const records = file.records.map(({ row, values }) => ({
    row,
    values: flatten(defaults ? withDefaults(values, defaults) : values),
  }));
  return { ...file, records, columns: columnsOf(records), siblings: defaults ? others : file.siblings };
}

/** A column's group, if it came out of one, and its own name. */
export function splitColumn(column: string): { group: string | null; leaf: string } {
  const group = GROUPS.find((each) => column.startsWith(`${each}.`));
  return group ? { group, leaf: column.slice(group.length + 1) } : { group: null, leaf: column };
}

function flatten(values: JsonObject): JsonObject {
  if (!GROUPS.some((group) => isJsonObject(values[group]))) return values;
  return Object.fromEntries(
    Object.entries(values).flatMap(([column, value]): [string, Json][] =>
      GROUPS.includes(column) && isJsonObject(value) && !("role" in value && "content" in value)
        ? Object.entries(value).map(([key, inner]) => [`${column}.${key}`, inner])
        : [[column, value]],
    ),
  );
}

function withDefaults(test: JsonObject, defaults: JsonObject): JsonObject {
  const merged = { ...defaults, ...test };
  for (const [key, base] of Object.entries(defaults)) {
    const own = test[key];
    if (isJsonObject(base) && isJsonObject(own)) merged[key] = { ...base, ...own };
    if (key === "assert") merged[key] = [base ?? [], own ?? []].flat();
  }
  return merged;
}
