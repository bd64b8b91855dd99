import { isJsonObject, type Json, type JsonObject } from "../../../../platform/core/json.ts";
import { LIMITS } from "../../../../platform/core/limits.ts";
import { invalidAt, invalidFile, quoted, tooLarge, type Unit } from "./problems.ts";
import type { FileRecord, ReadOptions, RecordList, Records } from "./types.ts";

export const MAX_COLUMNS = 1000;

const LIST_NAMES = ["cases", "tests", "testCases", "test_cases", "goldens", "examples", "samples", "items", "data"];

export function checkCount(records: number): void {
  if (records > LIMITS.casesPerRequest) {
    throw tooLarge(`The file has more than ${LIMITS.casesPerRequest.toLocaleString("en")} records`);
  }
}

/** A document's records: the document itself, or the list that it holds under `name`. */
export function findList(document: Json, options: ReadOptions): RecordList {
  const known = options.findList?.(document);
  if (known) return known;
  if (Array.isArray(document)) return { items: document, siblings: {} };
  const name = isJsonObject(document) ? LIST_NAMES.find((each) => each in document) : undefined;
  if (!isJsonObject(document) || !name) {
    throw invalidFile(`The file must hold a list, by itself or under one of ${quoted(LIST_NAMES.slice(0, 2))}.`);
  }
  const { [name]: items, ...siblings } = document;
  if (!Array.isArray(items)) throw invalidFile(`"${name}" must be a list. If it names another file, use that file.`);
  return { name, items, siblings };
}

export function objectRecords(unit: Unit, items: { row: number; value: Json }[], siblings: JsonObject = {}): Records {
  checkCount(items.length);
  const records = items.map(({ row, value }) => {
    if (!isJsonObject(value)) throw invalidAt(unit, row, "Must be an object with named fields.");
    return { row, values: value };
  });
  return { unit, columns: columnsOf(records), records, siblings, notes: [] };
}

/** Every name that some record has, in the order of first use. */
export function columnsOf(records: FileRecord[]): string[] {
  const columns = new Set<string>();
  for (const { values } of records) {
    for (const name of Object.keys(values)) columns.add(name);
    if (columns.size > MAX_COLUMNS) throw invalidFile(`The file has more than ${MAX_COLUMNS} different fields.`);
  }
  return [...columns];
}
