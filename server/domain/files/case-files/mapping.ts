import { invalidField, type Refusal } from "../../../platform/core/errors.ts";
import type { Json } from "../../../platform/core/json.ts";
import {
  ANSWER_NAMES,
  CASE_FIELDS,
  type CaseField,
  DEEPEVAL_NAMES,
  FIELD_NAMES,
  PROMPT_NAMES,
  plainName,
  RAGAS_NAMES,
} from "./fields/columns.ts";
import { HAS_OWN_SHAPE } from "./fields/conversations.ts";
import { invalidFile, quoted } from "./formats/problems.ts";
import type { Records } from "./formats/records.ts";
import { splitColumn } from "./nested.ts";

/** Where a column goes. `unsupported` is a promptfoo setting, which is reported and kept in `metadata.notImported`. */
export type Destination =
  CaseField | `variables.${string}` | `metadata.${string}` | "assertions" | "unsupported" | "ignore";

export interface ColumnMapping {
  column: string;
  field: string;
}

/** Whose habits a file follows, where they change what a column or a cell means. */
export type Convention = "proofrun" | "promptfoo" | "ragas" | "deepeval" | "plain";

export interface Mapping {
  convention: Convention;
  /** Every column, in the file's order. */
  destinations: Map<string, Destination>;
}

const PROMPTFOO_SETTINGS =
  /^(__(prefix|suffix|threshold|config:.*)|threshold|options|provider|providers|prompts|vars)$/i;

export function columnOf(field: string, destinations: Mapping["destinations"]): string | undefined {
  return [...destinations].find(([, destination]) => destination === field)?.[0];
}

export function isPresent(value: Json | undefined): boolean {
  return typeof value === "string" ? /\S/.test(value) : value !== undefined && value !== null;
}

/**
 * Decides where each column goes: first the user's overrides, then known names, and the rest is kept beside the case.
 * It refuses a file whose prompt it cannot find, unless `needsInput` is false.
 */
export function chooseMapping(file: Records, overrides: readonly ColumnMapping[], needsInput = true): Mapping {
  const convention = file.isPromptfoo ? "promptfoo" : conventionOf(file.columns);
  const chosen = new Map(overrides.map((override) => resolve(override, file.columns)));
  const assigned = [...chosen.values()];
  const twice = assigned.find(
    (field, index) => assigned.indexOf(field) < index && !/^(ignore|assertions)$/.test(field),
  );
  if (twice) throw invalidField("mapping", `Two columns are mapped to ${twice}. Choose one.`);

  for (const [column, field] of Object.entries(file.fields ?? {})) {
    if (file.columns.includes(column) && !chosen.has(column)) {
      chosen.set(column, assigned.includes(field as Destination) ? "ignore" : (field as Destination));
    }
  }
  for (const column of file.columns) {
    const fixed = fixedDestination(column, file, convention);
    if (fixed && !chosen.has(column)) chosen.set(column, fixed);
  }
  const isFree = (column: string) => !chosen.has(column);
  const taken = new Set(chosen.values());
  for (const field of CASE_FIELDS) {
    if (field === "input" || taken.has(field)) continue;
    const [best] = candidates(field, file, convention).filter(isFree);
    if (best !== undefined) chosen.set(best, field);
  }
  const hasConversations = [...chosen.values()].some((field) => field === "turns" || field === "user");
  const lacksInput = hasConversations && !candidates("input", file, convention).some(isFree);
  if (!taken.has("input") && !lacksInput) {
    const [column, ...rivals] = inputColumns(file, convention, isFree);
    if (column !== undefined && rivals.length === 0) chosen.set(column, "input");
    else if (needsInput) throw unclearInput(file, column === undefined ? [] : [column, ...rivals], isFree);
  }

  const used = new Set(chosen.values());
  const destinations = new Map<string, Destination>();
  for (const column of file.columns) {
    let destination = chosen.get(column) ?? besideTheCase(column, file, convention);
    if (!chosen.has(column) && used.has(destination)) destination = `metadata.${column} (${destinations.size + 1})`;
    used.add(destination);
    destinations.set(column, destination);
  }
  return { convention, destinations };
}

function conventionOf(columns: string[]): Convention {
  const names = columns.map(plainName);
  if (columns.includes("key") && columns.includes("mustPass")) return "proofrun";
  if (columns.some((column) => /^(__expected|__description$|__metadata:|vars\.|assert$)/i.test(column))) {
    return "promptfoo";
  }
  if (names.includes("input") && names.some((name) => DEEPEVAL_NAMES.includes(name))) return "deepeval";
  return names.some((name) => RAGAS_NAMES.includes(name)) ? "ragas" : "plain";
}

function resolve({ column, field }: ColumnMapping, columns: string[]): [string, Destination] {
  const found =
    columns.find((each) => each === column) ??
    columns.find((each) => [each, splitColumn(each).leaf].some((name) => plainName(name) === plainName(column)));
  if (found === undefined)
    throw invalidField("mapping", `The file has no column "${column}". It has ${quoted(columns)}.`);
  if (/^(variables|metadata)\../.test(field)) return [found, field as Destination];
  const fields = [...CASE_FIELDS, "assertions", "ignore"] as const;
  const destination = fields.find((each) => plainName(each) === plainName(field));
  if (destination) return [found, destination];
  throw invalidField("mapping", `"${field}" is not one of: ${fields.join(", ")}, variables.NAME, metadata.NAME.`);
}

/** Columns whose meaning depends on no other column. */
function fixedDestination(column: string, file: Records, convention: Convention): Destination | undefined {
  const isIndex = () => file.records.every(({ values }) => /^\d+$/.test(String(values[column])));
  if (/^(column 1|unnamed: 0)$/i.test(column) && isIndex()) return "ignore";
  if (convention !== "promptfoo") return undefined;
  if (/^(__expected|assert$)/i.test(column)) return "assertions";
  if (/^__description$/i.test(column)) return "name";
  if (/^__metadata:tags\[\]$/i.test(column)) return "tags";
  const key = /^__metadata:(.+?)(\[\])?$/i.exec(column)?.[1];
  if (key) return `metadata.${key.toLowerCase()}`;
  return PROMPTFOO_SETTINGS.test(column) && !isVariable(column, file, convention) ? "unsupported" : undefined;
}

/** In promptfoo's tables every ordinary column is a variable of the prompt, whatever its name. */
function isVariable(column: string, file: Records, convention: Convention): boolean {
  const { group } = splitColumn(column);
  if (group) return group !== "outputs";
  return convention === "promptfoo" && file.unit === "row" && !column.startsWith("__");
}

/** The columns that could be a field, best first. One with values comes before an empty one. */
function candidates(field: CaseField, file: Records, convention: Convention): string[] {
  const rank = (column: string): number => {
    const { group, leaf } = splitColumn(column);
    const name = plainName(leaf);
    const index = FIELD_NAMES[field].indexOf(name);
    if (group === "outputs") return field === "expectedOutput" && index < 0 ? FIELD_NAMES[field].length : index;
    if (column.startsWith("__")) return -1;
    const hasShape = index >= 0 && convention !== "proofrun" ? HAS_OWN_SHAPE[field] : undefined;
    if (hasShape && !file.records.some(({ values }) => hasShape(values[column] ?? null))) return -1;
    if (isVariable(column, file, convention) && !["input", "expectedOutput", "context"].includes(field)) return -1;
    const isRecorded = convention === "ragas" || isVariable(column, file, convention);
    if (isRecorded && (ANSWER_NAMES.includes(name) || name === "target")) return -1;
    // "A" answers "Q". Beside "B" it is a choice.
    return name === "a" && !file.columns.some((each) => plainName(each) === "q") ? -1 : index;
  };
  const ranked = file.columns.filter((column) => rank(column) >= 0).sort((a, b) => rank(a) - rank(b));
  // A recorded answer must not stand in for an expected column that has not been filled in.
  if (field === "expectedOutput") return ranked;
  const filled = ranked.filter((column) => file.records.some(({ values }) => isPresent(values[column])));
  return filled.length > 0 ? filled : ranked;
}

function inputColumns(file: Records, convention: Convention, isFree: (column: string) => boolean): string[] {
  const named = candidates("input", file, convention).filter(isFree);
  const sure = named.filter((column) => PROMPT_NAMES.includes(plainName(splitColumn(column).leaf)));
  const variables = file.columns.filter((column) => isFree(column) && isVariable(column, file, convention));
  return [sure, named, variables].find((columns) => columns.length > 0) ?? [];
}

function unclearInput(file: Records, options: string[], isFree: (column: string) => boolean): Refusal {
  const [first = file.columns.find(isFree) ?? "COLUMN"] = options;
  const among = quoted(options.length > 1 ? options : file.columns);
  return invalidFile(
    [
      `Cannot tell which column holds the prompt, among ${among}.`,
      `Name it with --map ${JSON.stringify(`input=${first}`)} (in the API: mapping), or call that column input.`,
      ...file.notes,
    ].join(" "),
  );
}

function besideTheCase(column: string, file: Records, convention: Convention): Destination {
  if (isVariable(column, file, convention)) return `variables.${splitColumn(column).leaf}`;
  if (file.unit !== "row") return `metadata.${column}`;
  const words = column.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
  return `metadata.${words?.join("_") ?? column}`;
}
