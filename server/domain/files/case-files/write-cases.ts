import type { Json, JsonObject } from "../../../platform/core/json.ts";
import { type TestCaseFields, testCaseInput } from "../../catalog/content/input.ts";
import type { FileFormat } from "./file-formats.ts";
import { isTable, type WrittenFile, writeRecords } from "./write-records.ts";

type Field = keyof TestCaseFields;

const FIRST: Field[] = ["key", "name", "input", "expectedOutput", "context", "rubric", "metrics"];
const COLUMNS = [...new Set([...FIRST, ...(Object.keys(testCaseInput.shape) as Field[])])];

/** Writes cases so that `readCases` gives back every field exactly. */
export function writeCases(name: string, format: FileFormat, cases: TestCaseFields[]): WrittenFile {
  const records = cases.map((testCase) => recordOf(testCase, isTable(format)));
  return writeRecords(name, format, COLUMNS, records);
}

/** Empty fields are left out. `key` and `mustPass` never are: together they mark a file as ours. */
function recordOf(testCase: TestCaseFields, forTable: boolean): JsonObject {
  const metrics = testCase.metrics.map(({ name, threshold, options }): Json => {
    if (threshold === null && isEmpty(options)) return name;
    return { name, ...(threshold === null ? {} : { threshold }), ...(isEmpty(options) ? {} : { options }) };
  });
  const fields: JsonObject = { ...testCase, metrics };
  if (forTable && metrics.length > 0 && metrics.every((metric) => typeof metric === "string" && /^\w+$/.test(metric))) {
    fields.metrics = metrics.join(", ");
  }
  const kept = COLUMNS.filter((column) => column === "key" || !isEmpty(fields[column]));
  return Object.fromEntries(kept.map((column) => [column, fields[column] ?? null]));
}

function isEmpty(value: Json = null): boolean {
  return value === null || (typeof value === "object" && Object.keys(value).length === 0);
}
