import { isJsonObject, type Json, type JsonObject } from "../../../platform/core/json.ts";
import { PROMPT_NAMES, plainName } from "./fields/columns.ts";
import { columnsOf } from "./formats/objects.ts";
import type { Records } from "./formats/records.ts";

/** Objects whose keys are the user's own: promptfoo's `vars`, LangSmith's `inputs` and `outputs`, Langfuse's `input`. */
const GROUPS = ["vars", "input", "inputs", "outputs"];

/** Gives each key of such an object a column, such as `vars.query`. */
export function flattened(file: Records): Records {
  if (!file.records.some(({ values }) => hasGroup(values))) return file;
  const hasPlainInputs = file.records.some(({ values }) => typeof values.input === "string");
  const records = file.records.map(({ values, ...record }) => ({
    ...record,
    values: flatten(hasPlainInputs ? withPlainInput(values) : values),
  }));
  return { ...file, records, columns: columnsOf(records) };
}

/** A column's group, if it came out of one, and its own name. */
export function splitColumn(column: string): { group: string | null; leaf: string } {
  const group = GROUPS.find((each) => column.startsWith(`${each}.`));
  return group ? { group, leaf: column.slice(group.length + 1) } : { group: null, leaf: column };
}

/** Where some inputs are text, one that is an object puts its prompt in the same column, and not in one of its own. */
function withPlainInput(values: JsonObject): JsonObject {
  const { input } = values;
  if (!isJsonObject(input) || "role" in input) return values;
  const keys = Object.keys(input);
  const [key, ...rivals] = keys.length > 1 ? keys.filter((each) => PROMPT_NAMES.includes(plainName(each))) : keys;
  if (key === undefined || rivals.length > 0) return values;
  const { [key]: prompt = null, ...others } = input;
  return { ...flatten({ ...values, input: others }), input: prompt };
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
