import { invalidInput } from "../../../platform/core/errors.ts";
import type { TestCaseInput } from "../../catalog/content/input.ts";
import { ANSWER_NAMES, isKnownColumn, plainName } from "./fields/columns.ts";
import { type FileIssue, issueAt, listed, quoted, type Unit } from "./formats/problems.ts";
import { deriveKeys, identityOf, nameFrom, openingOf } from "./keys.ts";
import { type ColumnMapping, chooseMapping, type Mapping } from "./mapping.ts";
import { flattened } from "./nested.ts";
import { type Records, readRecords } from "./records.ts";
import { columnOf, type Draft, toDraft } from "./to-case.ts";

export type { ColumnMapping };

export interface ReadCasesOptions {
  /** Columns whose field the user has chosen. The others are still recognised by name. */
  mapping?: readonly ColumnMapping[] | undefined;
  sheet?: string | undefined;
  /** For cases that name no metric. GEval unless given; `[]` for a suite, whose rubric type supplies the metrics. */
  defaultMetrics?: readonly string[] | undefined;
  /**
   * Whether cases get a stand-in where the file has no expected outputs. True unless given. With `unlessChecked`, only
   * those do that expect nothing else.
   */
  expectedOutputRequired?: boolean | "unlessChecked" | undefined;
}

export interface CaseFile {
  /** Not yet checked against `testCaseInput` or the owner's rules. `locate` places what those find. */
  cases: (TestCaseInput & { key: string })[];
  /** Where each case starts, in `unit`. */
  rows: number[];
  unit: Unit;
  /** Every column, and where it went. */
  mapping: ColumnMapping[];
  /** What was guessed, changed or left behind. Show these to the user. */
  notes: string[];
}

const MAX_ISSUES = 100;
const MAX_NOTES = 100;

/** Reads a file of test cases, in Proofrun's own shape or another tool's. Throws a `Refusal` that names rows and columns. */
export function readCases(bytes: Uint8Array, filename: string, options: ReadCasesOptions = {}): CaseFile {
  const file = flattened(readRecords(bytes, filename, { sheet: options.sheet, isKnownColumn }));
  const mapping = chooseMapping(file, options.mapping ?? []);
  const { unit, records } = file;
  const rows = records.map(({ row }) => row);
  const inputColumn = columnOf("input", mapping.destinations) ?? null;
  const rowsByNote = new Map<string, Set<number>>();
  const issues: FileIssue[] = [];
  const rowsByKey = new Map<string, number>();

  function noteOn(row: number, message: string): void {
    const text = rowsByNote.size < MAX_NOTES || rowsByNote.has(message) ? message : "There is more to note than fits.";
    rowsByNote.set(text, (rowsByNote.get(text) ?? new Set<number>()).add(row));
  }

  const drafts = records.map(({ row, values }) => {
    const before = issues.length;
    const note = (message: string) => noteOn(row, message);
    const problem = (column: string | null, message: string) => issues.push(issueAt(unit, row, column, message));
    const draft = toDraft(values, { ...mapping, isTable: unit === "row", note, problem });
    if (!draft.input?.trim() && !isConversation(draft) && issues.length === before)
      problem(inputColumn, "The prompt is missing.");
    const sameKey = draft.key ? rowsByKey.get(draft.key) : undefined;
    if (sameKey !== undefined) {
      const column = columnOf("key", mapping.destinations) ?? "key";
      problem(
        column,
        `Repeats the key of ${unit} ${sameKey}. If these are not keys, use --map "metadata.id=${column}".`,
      );
    } else if (draft.key) rowsByKey.set(draft.key, row);
    if (issues.length >= MAX_ISSUES) throw invalidInput(issues);
    // Each expectation in a conversation brings its own metric, and a stand-in would be no check of one.
    if (isConversation(draft)) return draft;
    fillMetrics(draft, options, note);
    if (needsExpectedOutput(draft, options)) standIn(draft, mapping, note);
    return draft;
  });
  if (issues.length > 0) throw invalidInput(issues);

  const { keys, byOrder } = deriveKeys(drafts.map(identityOf));
  for (const index of byOrder) {
    noteOn(rows[index] ?? 0, "Repeats an earlier case, and is told from it only by order. A key column is safer.");
  }
  const rowNotes = [...rowsByNote].map(([message, at]) => `${scopeOf([...at], rows.length, unit)}: ${message}`);
  return {
    cases: drafts.map((draft, index) => {
      const { input = "", name = nameFrom(openingOf(draft)) } = draft;
      return { ...draft, key: keys[index] ?? "", name, input };
    }),
    rows,
    unit,
    mapping: [...mapping.destinations].map(([column, field]) => ({ column, field })),
    notes: [...file.notes, ...fileNotes(file, mapping), ...rowNotes],
  };
}

function isConversation({ turns, user }: Draft): boolean {
  return Boolean(turns?.length || user);
}

function fillMetrics(draft: Draft, options: ReadCasesOptions, note: (message: string) => void): void {
  const { defaultMetrics = ["GEval"] } = options;
  if (draft.metrics?.length || defaultMetrics.length === 0) return;
  draft.metrics = defaultMetrics.map((name) => ({ name }));
  if (draft.expectedToolCalls?.length && !defaultMetrics.includes("ToolCorrectness")) {
    const flags = [...defaultMetrics, "ToolCorrectness"].map((name) => `--metric ${name}`).join(" ");
    note(`The expected tool calls are stored, but only ToolCorrectness checks them. To add it, use ${flags}.`);
  }
}

function needsExpectedOutput(draft: Draft, { expectedOutputRequired = true }: ReadCasesOptions): boolean {
  if (expectedOutputRequired !== "unlessChecked") return expectedOutputRequired;
  return !(draft.rubric || draft.expectedStatus || draft.expectedToolCalls?.length || draft.metrics?.length);
}

/** A blank cell in a column of expected outputs is an oversight, and is left for the case's rules to refuse. */
function standIn(draft: Draft, { destinations }: Mapping, note: (message: string) => void): void {
  const fields = [...destinations.values()];
  const hasChecks = Boolean(draft.rubric) || fields.includes("assertions");
  if (draft.expectedOutput?.trim() || (fields.includes("expectedOutput") && !hasChecks)) return;
  draft.expectedOutput = draft.rubric ? "An answer that meets the rubric." : "A correct and complete answer.";
  const advice = " A judge has only its own knowledge to go on. If a column holds it, use --map expectedOutput=COLUMN.";
  note(`The file gives no expected output, so it reads "${draft.expectedOutput}"${hasChecks ? "" : advice}`);
}

function fileNotes({ siblings }: Records, { destinations }: Mapping): string[] {
  const recorded = [...destinations]
    .filter(([column, to]) => to.startsWith("metadata.") && ANSWER_NAMES.includes(plainName(column)))
    .map(
      ([column]) =>
        `"${column}" is taken for an answer that a model gave, not the expected one. It is kept as metadata.`,
    );
  const others = Object.keys(siblings);
  return others.length > 0 ? [`Only the cases are imported, not ${quoted(others)}.`, ...recorded] : recorded;
}

function scopeOf(rows: number[], total: number, unit: Unit): string {
  if (rows.length === total && total > 1) return "Every case";
  return `${unit.charAt(0).toUpperCase()}${unit.slice(1)}${rows.length > 1 ? "s" : ""} ${listed(rows)}`;
}
