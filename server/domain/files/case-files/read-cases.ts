import { invalidInput } from "../../../platform/core/errors.ts";
import type { TestCaseInput } from "../../catalog/content/input.ts";
import { joinThreads } from "./conversations.ts";
import { type Defaults, fillDefaults, isConversation } from "./defaults.ts";
import { ANSWER_NAMES, isKnownColumn, plainName } from "./fields/columns.ts";
import { type FileIssue, issueAt, listed, quoted, type Unit } from "./formats/problems.ts";
import { type Records, readRecords } from "./formats/records.ts";
import type { Folder } from "./formats/types.ts";
import { deriveKeys, identityOf, nameFrom, openingOf } from "./keys.ts";
import { type ColumnMapping, chooseMapping, columnOf, type Mapping } from "./mapping.ts";
import { flattened } from "./nested.ts";
import { findToolsList, type TraceOptions, translated } from "./other-tools/index.ts";
import { type Render, renderer } from "./other-tools/promptfoo/template/render.ts";
import { toDraft } from "./to-case.ts";

export type { ColumnMapping };

export interface ReadCasesOptions extends Defaults, TraceOptions {
  /** Columns whose field the user has chosen. The others are still recognised by name. */
  mapping?: readonly ColumnMapping[] | undefined;
  sheet?: string | undefined;
  /** Where a promptfoo file's `file://` references lead. Without it, none is followed. */
  folder?: Folder | undefined;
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
  const render = renderer();
  const file = recordsIn(bytes, filename, options, render);
  const mapping = chooseMapping(file, options.mapping ?? []);
  const { unit, records } = file;
  const inputColumn = columnOf("input", mapping.destinations) ?? null;
  const rowsByNote = new Map<string, Set<number>>();
  const issues: FileIssue[] = [];
  const rowsByKey = new Map<string, number>();

  function noteOn(row: number, message: string): void {
    const text = rowsByNote.size < MAX_NOTES || rowsByNote.has(message) ? message : "There is more to note than fits.";
    rowsByNote.set(text, (rowsByNote.get(text) ?? new Set<number>()).add(row));
  }

  const drafted = records.map((record) => {
    const { row, values, notes = [] } = record;
    const before = issues.length;
    const note = (message: string) => noteOn(row, message);
    const problem = (column: string | null, message: string) => issues.push(issueAt(unit, row, column, message));
    notes.forEach(note);
    const draft = toDraft(values, {
      ...mapping,
      isTable: unit === "row",
      answers: options.answers,
      render,
      note,
      problem,
    });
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
    fillDefaults(draft, mapping, options, note);
    return { record, draft };
  });
  if (issues.length > 0) throw invalidInput(issues);

  const joined = joinThreads(drafted);
  const rows = joined.map(({ record }) => record.row);
  const { keys, byOrder } = deriveKeys(
    joined.map(({ record, draft }) => ({ ...identityOf(draft), ...(record.identity && { input: record.identity }) })),
  );
  for (const index of byOrder) {
    noteOn(rows[index] ?? 0, "Repeats an earlier case, and is told from it only by order. A key column is safer.");
  }
  const total = new Set(records.map(({ row }) => row)).size;
  const rowNotes = [...rowsByNote].map(([message, at]) => `${scopeOf([...at], total, unit)}: ${message}`);
  return {
    cases: joined.map(({ draft }, index) => {
      const { input = "", name = nameFrom(openingOf(draft)) } = draft;
      return { ...draft, key: keys[index] ?? "", name, input };
    }),
    rows,
    unit,
    mapping: listOf(mapping),
    notes: [...file.notes, ...fileNotes(file, mapping), ...rowNotes],
  };
}

/** Where each column would go, even in a file that `readCases` refuses. */
export function readColumns(bytes: Uint8Array, filename: string, options: ReadCasesOptions = {}): ColumnMapping[] {
  return listOf(chooseMapping(recordsIn(bytes, filename, options, renderer()), options.mapping ?? [], false));
}

function recordsIn(
  bytes: Uint8Array,
  filename: string,
  { sheet, folder, ...ofTraces }: ReadCasesOptions,
  render: Render,
): Records {
  const written = readRecords(bytes, filename, { sheet, isKnownColumn, findList: findToolsList });
  return flattened(translated(written, { folder, render }, ofTraces));
}

function listOf({ destinations }: Mapping): ColumnMapping[] {
  return [...destinations].map(([column, field]) => ({ column, field }));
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
