import Papa from "papaparse";
import { LIMITS } from "../../../../platform/core/limits.ts";
import { invalidAt } from "./problems.ts";
import { findHeader, HEADER_SEARCH, isFilled, type TableRow, tableRecords } from "./table.ts";
import type { ReadOptions, Records } from "./types.ts";

const DELIMITERS = [",", ";", "\t"];
/** A spreadsheet's last row. */
const MAX_ROWS = 1_048_576;

const MAX_FILLED_ROWS = LIMITS.casesPerRequest + HEADER_SEARCH + 2;

interface Split {
  rows: TableRow[];
  brokenRow: number | null;
}

export function readDelimited(text: string, options: ReadOptions): Records {
  const trials = DELIMITERS.map((each) => trial(text, each, options));
  const { delimiter, headerAt, isSpaced } = trials.reduce((best, next) => (next.merit > best.merit ? next : best));
  const { rows, brokenRow } = isSpaced
    ? splitSpaced(text, delimiter, headerAt)
    : split(
        unpadded(text, delimiter, "", (cell) => cell.includes(delimiter) || cell.includes("\n")),
        delimiter,
        MAX_FILLED_ROWS,
      );
  if (brokenRow) {
    const advice = 'A cell that starts with " must end with one, and each " inside it is written twice.';
    throw invalidAt("row", brokenRow, `Has a stray or unclosed double quote. ${advice}`);
  }
  return tableRecords(rows, options);
}

/** How well a delimiter splits the first rows: by the header's known names, then its width, then the rows that fit. */
function trial(text: string, delimiter: string, options: ReadOptions) {
  const { rows } = split(text, delimiter, 2 * HEADER_SEARCH);
  const headerAt = findHeader(rows, options);
  const header = rows[headerAt]?.cells ?? [];
  const known = header.slice(0, 100).filter((cell) => options.isKnownColumn?.(cell)).length;
  const fitting = rows.slice(headerAt).filter(({ cells }) => cells.length === header.length).length;
  const merit = known * 1e6 + (header.length > 1 ? 1e3 : 0) + fitting - headerAt;
  const isSpaced = header.length > 1 && header.slice(1).every((cell) => cell.startsWith(" "));
  return { delimiter, headerAt, merit, isSpaced };
}

/** Typed files have `a, b` and `a, "b"`. The space is part of the delimiter if every row agrees, and padding if not. */
function splitSpaced(text: string, delimiter: string, headerAt: number): Split {
  const even = split(unpadded(text, delimiter, " "), `${delimiter} `, MAX_FILLED_ROWS);
  const widths = new Set(even.rows.slice(headerAt).map(({ cells }) => cells.length));
  if (!even.brokenRow && widths.size === 1) return even;
  const { rows, brokenRow } = split(unpadded(text, delimiter, ""), delimiter, MAX_FILLED_ROWS);
  return {
    rows: rows.map(({ row, cells }) => ({ row, cells: cells.map((cell) => cell.replace(/^ /, "")) })),
    brokenRow,
  };
}

/**
 * A quote opens a cell only straight after the delimiter, so `a, "b, c"` would be split inside the quotes. This puts
 * `padding` in place of the spaces before each quoted cell that `needsIt`.
 */
function unpadded(text: string, delimiter: string, padding: string, needsIt = (_cell: string) => true): string {
  if (!text.includes(' "')) return text;
  const quotedCell = new RegExp(`(?<=^|${delimiter})( *)("[^"]*(?:""[^"]*)*")(?= *(?:${delimiter}|$))`, "gm");
  return text.replace(quotedCell, (whole, spaces, cell) => (spaces && needsIt(cell) ? padding + cell : whole));
}

/** Up to `limit` filled rows, ending before the first one whose quotes do not pair up. */
function split(text: string, delimiter: string, limit: number): Split {
  const rows: TableRow[] = [];
  let brokenRow: number | null = null;
  let row = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    fastMode: false,
    step({ data: cells, errors }, parser) {
      if (++row > MAX_ROWS) throw invalidAt("row", row, "Is past the last row that a spreadsheet can have.");
      if (errors.length > 0) brokenRow = row;
      else if (cells.some(isFilled)) rows.push({ row, cells });
      if (brokenRow || rows.length >= limit) parser.abort();
    },
  });
  // A table copied from a chat comes in a Markdown fence. The opening line passes for a title.
  if (rows[0]?.cells[0]?.startsWith("```") && rows.at(-1)?.cells.join().trim() === "```") rows.pop();
  return { rows, brokenRow };
}
