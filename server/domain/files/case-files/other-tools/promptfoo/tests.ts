import { isJsonObject, type Json, type JsonObject } from "../../../../../platform/core/json.ts";
import { asText } from "../../../../../platform/core/json-path.ts";
import { LIMITS } from "../../../../../platform/core/limits.ts";
import { asCommaList } from "../../fields/values.ts";
import { checkCount } from "../../formats/objects.ts";
import { invalidFile, mebibytes, tooLarge } from "../../formats/problems.ts";
import { readRecords } from "../../formats/records.ts";
import type { FileRecord, Folder, Records } from "../../formats/types.ts";
import { following, inlined, listOr, objectOr, TESTS_FILE } from "./config.ts";
import { filesAt, type NamedFile } from "./references.ts";

/** Every test of a config, with those of its files and scenarios, each laid over `defaultTest`. */
export function testsOf({ records, siblings }: Records, folder: Folder | undefined): FileRecord[] {
  const defaults = whole(objectOr(inlined("defaultTest", siblings.defaultTest, folder)), folder);
  const tests: FileRecord[] = [];
  let size = 0;

  function add(row: number, test: JsonObject, base: JsonObject): void {
    const values = laidOver(base, whole(test, folder));
    size += JSON.stringify(values).length;
    if (size > LIMITS.requestBytes) throw tooLarge(`The tests expand to more than ${mebibytes(LIMITS.requestBytes)}`);
    checkCount(tests.push({ row, values }));
  }

  for (const { row, values } of records) {
    const entry = TESTS_FILE in values ? values[TESTS_FILE] : values;
    for (const test of testsAt(entry, folder)) add(row, test, defaults);
  }
  const scenarios = listOr(siblings.scenarios).flatMap((scenario) => inlined("scenarios", scenario, folder));
  for (const { config, tests: ofScenario = [{}] } of scenarios.map(objectOr)) {
    const shared = testsAt(ofScenario, folder);
    for (const setting of testsAt(config, folder)) {
      for (const test of shared) add(records[0]?.row ?? 1, laidOver(whole(setting, folder), test), defaults);
    }
  }
  if (tests.length === 0) throw invalidFile("The config has no tests.");
  return tests;
}

function testsAt(entries: Json | undefined, folder: Folder | undefined): JsonObject[] {
  return listOr(entries).flatMap((entry) =>
    typeof entry === "string"
      ? following("tests", entry, () => filesAt(entry, folder).flatMap(testsIn))
      : [objectOr(entry)],
  );
}

function testsIn({ path, bytes }: NamedFile): JsonObject[] {
  const findList = (document: Json) =>
    isJsonObject(document) && !("tests" in document) ? { items: [document], siblings: {} } : undefined;
  const { unit, columns, records } = readRecords(bytes, path, { findList });
  return records.map(({ values }) => {
    if (unit === "row") return testOfRow(values, columns);
    return "vars" in values || "assert" in values ? values : { vars: values };
  });
}

function testOfRow(cells: JsonObject, columns: string[]): JsonObject {
  const variables: [string, Json][] = [];
  const metadata: [string, Json][] = [];
  const options: JsonObject = {};
  const assert: Json[] = [];
  const others: [string, Json][] = [];
  for (const column of columns) {
    const cell = Object.hasOwn(cells, column) ? asText(cells[column] ?? "") : "";
    const [, key, isList] = /^__metadata:(.+?)(\[\])?$/.exec(column) ?? [];
    if (!column.startsWith("__")) variables.push([column, cell]);
    else if (cell === "") continue;
    else if (column.startsWith("__expected")) assert.push(cell);
    else if (column === "__prefix" || column === "__suffix") options[column.slice(2)] = cell;
    else if (key) metadata.push([key, isList ? asCommaList(cell) : cell]);
    else others.push([column === "__description" ? "description" : column, cell]);
  }
  const vars = Object.fromEntries(variables);
  return { ...Object.fromEntries(others), vars, assert, options, metadata: Object.fromEntries(metadata) };
}

/** A test whose `vars` are in files of their own. */
function whole(test: JsonObject, folder: Folder | undefined): JsonObject {
  if (test.vars == null || isJsonObject(test.vars)) return test;
  const sets = listOr(test.vars).flatMap((path) => inlined("vars", path, folder));
  return { ...test, vars: Object.fromEntries(sets.flatMap((set) => Object.entries(objectOr(set)))) };
}

function laidOver(base: JsonObject, test: JsonObject): JsonObject {
  const merged = { ...base, ...test };
  for (const key of ["vars", "options", "metadata"]) {
    if (isJsonObject(base[key])) merged[key] = { ...base[key], ...objectOr(test[key]) };
  }
  const inherited = objectOr(test.options).disableDefaultAsserts === true ? [] : listOr(base.assert);
  if ("assert" in merged) merged.assert = [...inherited, ...listOr(test.assert)];
  return merged;
}
