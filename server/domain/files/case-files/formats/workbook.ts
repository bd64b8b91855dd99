import { Refusal } from "../../../../platform/core/errors.ts";
import { LIMITS } from "../../../../platform/core/limits.ts";
import { checkCount, MAX_COLUMNS } from "./objects.ts";
import { invalidAt, invalidFile, mebibytes, quoted, tooLarge } from "./problems.ts";
import { HEADER_SEARCH, type TableRow, tableRecords } from "./table.ts";
import type { ReadOptions, Records } from "./types.ts";
import { cellsOf } from "./workbook-cells.ts";
import { openWorkbook, type Sheet, type Workbook } from "./workbook-parts.ts";
import { slicesOf } from "./workbook-xml.ts";
import { columnName } from "./write-workbook.ts";

/** Thirty for each of the most cases that a file can have. */
const MAX_CELLS = 30 * LIMITS.casesPerRequest;

export function readWorkbook(bytes: Uint8Array, options: ReadOptions): Records {
  try {
    return readSheet(openWorkbook(bytes), options);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw invalidFile("The file is damaged, protected by a password or not an xlsx workbook. Save it again as xlsx.");
  }
}

function readSheet(workbook: Workbook, options: ReadOptions): Records {
  const filled = workbook.sheets.filter((sheet) => !cellsOf(sheet, workbook).next().done);
  const visible = filled.filter(({ hidden }) => !hidden);
  const name = options.sheet ?? (visible.find((each) => hasKnownHeader(each, workbook, options)) ?? visible[0])?.name;
  if (name === undefined) throw invalidFile("The file is empty.");
  const names = filled.map((each) => each.name);
  const sheet = filled.find((each) => each.name === name);
  if (!sheet) throw invalidFile(`No sheet named "${name}" has cells. These do: ${quoted(names)}.`);

  checkCellCount(sheet);
  const table = tableRecords(rowsOf(sheet, workbook), options);
  const others = names.filter((each) => each !== name);
  if (others.length > 0) table.notes.push(`Read the sheet "${name}", not ${quoted(others)}. --sheet chooses another.`);
  return table;
}

/** Tells a sheet of cases from a cover page before it. */
function hasKnownHeader(sheet: Sheet, workbook: Workbook, { isKnownColumn }: ReadOptions): boolean {
  let rowWithKnownName = 0;
  for (const { row, column, text } of cellsOf(sheet, workbook)) {
    if (row > HEADER_SEARCH + 1) break;
    if (column > 100 || !isKnownColumn?.(text)) continue;
    if (row === rowWithKnownName) return true;
    rowWithKnownName = row;
  }
  return false;
}

/** Counting closing tags takes a fraction of the time that parsing does. The size that a sheet declares is often wrong. */
function checkCellCount({ xml }: Sheet): void {
  let cells = 0;
  for (const slice of slicesOf(xml)) {
    cells += slice.match(/<\/(?:\w+:)?(?:v|is)>/g)?.length ?? 0;
    if (cells > MAX_CELLS) throw tooLarge(`The sheet has more than ${MAX_CELLS.toLocaleString("en")} filled cells`);
  }
}

function rowsOf(sheet: Sheet, workbook: Workbook): TableRow[] {
  const rows = new Map<number, string[]>();
  let characters = 0;
  let width = 0;
  for (const { row, column, text, isError } of cellsOf(sheet, workbook)) {
    if (column >= MAX_COLUMNS) throw invalidAt("row", row, `Has more than ${MAX_COLUMNS} columns.`);
    if (isError)
      throw invalidAt("row", row, `Cell ${columnName(column)}${row} holds a formula's error. Correct or clear it.`);
    // Many cells can share one stored string.
    characters += text.length;
    if (characters > LIMITS.requestBytes)
      throw tooLarge(`The sheet holds more than ${mebibytes(LIMITS.requestBytes)} of text`);
    const cells = rows.get(row) ?? [];
    cells[column] = text.replace(/\r\n?/g, "\n");
    rows.set(row, cells);
    // A header and the titles above it are no records.
    checkCount(rows.size - HEADER_SEARCH);
    width = Math.max(width, column + 1);
  }
  return [...rows]
    .sort(([a], [b]) => a - b)
    .map(([row, cells], index) => ({
      row,
      // Any of the first rows may be the header, which must reach every column.
      cells: index < HEADER_SEARCH ? Array.from({ length: width }, (_, column) => cells[column] ?? "") : cells,
    }));
}
