import { isJsonObject, type Json, type JsonObject } from "../../../../platform/core/json.ts";
import { asText } from "../../../../platform/core/json-path.ts";
import { FIELD_NAMES, plainName } from "../fields/columns.ts";
import { decoded } from "../fields/values.ts";
import { columnsOf } from "../formats/objects.ts";
import type { Records } from "../formats/types.ts";

export function isLangfuse({ columns, records }: Records): boolean {
  const status = columns.find((column) => plainName(column) === "status");
  if (!status || !columns.some((column) => plainName(column) === "input")) return false;
  return records.every(({ values }) => /^\s*(ACTIVE|ARCHIVED)\s*$/i.test(asText(values[status] ?? "")));
}

/** An item's input and expected output are any JSON, which a table spells out in its cells. */
export function langfuseRecords(file: Records): Records {
  function read(column: string, value: Json): [string, Json][] {
    const json = file.unit === "row" ? decoded(value) : value;
    switch (plainName(column)) {
      case "status":
        return [[column, /ACTIVE/i.test(asText(value))]];
      case "input":
        return [["input", json]];
      case "expectedoutput":
        return [[column, answerIn(json)]];
      default:
        return [[column, value]];
    }
  }
  const records = file.records.map(({ row, values }) => ({
    row,
    values: Object.fromEntries(Object.entries(values).flatMap(([column, value]) => read(column, value))),
  }));
  const status = file.columns.find((column) => plainName(column) === "status") ?? "status";
  return { ...file, records, columns: columnsOf(records), fields: { [status]: "enabled" } };
}

/** `{"answer": "Yes"}` wraps an answer. Any other object is itself the answer. */
function answerIn(value: Json): Json {
  const [only, ...others] = isJsonObject(value) ? Object.entries(value) : [];
  return only && others.length === 0 && FIELD_NAMES.expectedOutput.includes(plainName(only[0])) ? only[1] : value;
}

/** LangSmith's rows. A lone output is the answer by itself, and needs nothing done here. */
export function hasSeveralOutputs({ records }: Records): boolean {
  return records.some(({ values: { outputs } }) => isJsonObject(outputs) && Object.keys(outputs).length > 1);
}

/** Each output also keeps a column, so that a mapping can choose one. */
export function langsmithRecords(file: Records): Records {
  const records = file.records.map(({ row, values }) => {
    const { outputs } = values;
    if (!isJsonObject(outputs)) return { row, values };
    const apart = Object.entries(outputs).map(([key, value]) => [`outputs.${key}`, value]);
    const whole: JsonObject = { ...values, outputs: asText(outputs), ...Object.fromEntries(apart) };
    return { row, values: whole };
  });
  const note =
    "The whole of each row's outputs is expected, as JSON. To expect one of them, use --map expectedOutput=COLUMN.";
  return {
    ...file,
    records,
    columns: columnsOf(records),
    fields: { outputs: "expectedOutput" },
    notes: [...file.notes, note],
  };
}
