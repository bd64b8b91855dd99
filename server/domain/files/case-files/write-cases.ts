import type { Json, JsonObject } from "../../../platform/core/json.ts";
import { type TestCaseFields, testCaseInput } from "../../catalog/content/input.ts";
import { LATER_CASE_FIELDS } from "../../catalog/content/stored.ts";
import type { FileFormat } from "./formats/file-formats.ts";
import { isTable, type Layout, yamlItem } from "./write-records.ts";

type Field = keyof TestCaseFields;

const FIRST: Field[] = ["key", "name", "input", "expectedOutput", "context", "rubric", "metrics"];
const FIELDS = [...new Set([...FIRST, ...(Object.keys(testCaseInput.shape) as Field[])])];
const COLUMNS = FIELDS.filter((field) => !LATER_CASE_FIELDS.includes(field));

/** Lays cases out so that `readCases` gives back every field exactly. */
export function casesLayout(format: FileFormat): Layout<TestCaseFields> {
  const used = new Set<string>();
  return {
    recordOf(testCase) {
      const record = recordOf(testCase, isTable(format));
      for (const field of Object.keys(record)) used.add(field);
      return record;
    },
    // Programs read these tables by position, so a later field's column comes last, and only if it is used.
    columns: () => [...COLUMNS, ...LATER_CASE_FIELDS.filter((field) => used.has(field))],
  };
}

/** One case, as an item of a suite file's `cases`. */
export function caseAsYaml(testCase: TestCaseFields): string {
  const { key: _key, enabled: _enabled, mustPass, ...record } = recordOf(testCase, false);
  return yamlItem({ ...record, ...(mustPass && { mustPass }) });
}

/** Empty fields are left out. `key` and `mustPass` never are: together they mark a file as ours. */
function recordOf(testCase: TestCaseFields, forTable: boolean): JsonObject {
  const { input, turns, user, toolMocks } = testCase;
  const metrics = testCase.metrics.map(metricOf);
  const fields: JsonObject = {
    ...testCase,
    input: input || null,
    metrics,
    turns: turns.map((turn) => filled({ ...turn, metrics: turn.metrics.map(metricOf) })),
    user: user && filled(user),
    toolMocks: toolMocks.map(({ result, required, ...mock }) => ({
      ...filled(mock),
      ...(result !== null && { result }),
      ...(required && { required }),
    })),
  };
  if (forTable && metrics.length > 0 && metrics.every((metric) => typeof metric === "string" && /^\w+$/.test(metric))) {
    fields.metrics = metrics.join(", ");
  }
  const kept = FIELDS.filter((field) => field === "key" || !isEmpty(fields[field]));
  return Object.fromEntries(kept.map((field) => [field, fields[field] ?? null]));
}

function metricOf(choice: TestCaseFields["metrics"][number]): Json {
  const settings = filled(choice);
  return Object.keys(settings).length === 1 ? choice.name : settings;
}

function filled(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

function isEmpty(value: Json = null): boolean {
  return value === null || (typeof value === "object" && Object.keys(value).length === 0);
}
