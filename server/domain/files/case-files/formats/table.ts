import { checkCount, MAX_COLUMNS } from "./objects.ts";
import { invalidAt, invalidFile, listed } from "./problems.ts";
import type { ReadOptions, Records } from "./types.ts";

/** A row that has something in it. */
export interface TableRow {
  row: number;
  cells: string[];
}

/** How many filled rows may hold the header. */
export const HEADER_SEARCH = 20;

export const isFilled = (cell: string | undefined): boolean => cell !== undefined && /\S/.test(cell);

/**
 * The header's index. It is the first row with a known name, unless that is a title such as "Questions" or
 * "Name:, Smoke tests" and the next rows have more of them. With no known name it is the first row that is not narrow.
 */
export function findHeader(rows: TableRow[], { isKnownColumn = () => false }: ReadOptions): number {
  const top = rows.slice(0, HEADER_SEARCH).map(({ cells }) => {
    const filled = cells.slice(0, MAX_COLUMNS).filter(isFilled);
    return { width: filled.length, known: filled.filter((cell) => cell.length < 200 && isKnownColumn(cell)).length };
  });
  const widest = Math.max(...top.map(({ width }) => width));
  const firstWide = top.findIndex(({ width }) => width > widest / 2);
  // Below a full row, a known name is only a value that happens to read "question".
  const firstFull = top.findIndex(({ width }) => width === widest);
  const candidates = top.map(({ known }, index) => (index <= firstFull || known > 1 ? known : 0));
  const firstSure = candidates.findIndex((known) => known > 1);
  if (firstSure >= 0 && !candidates[firstFull]) return firstSure;
  const most = Math.max(...candidates.slice(0, firstFull + 1));
  if (most > 0) return candidates.lastIndexOf(most, firstFull);
  const onlyColumn = widest === 1 ? top.findIndex(({ known }) => known > 0) : -1;
  return onlyColumn >= 0 ? onlyColumn : firstWide;
}

/** Names the cells of each row below the header. A column with values and no header is called "column N". */
export function tableRecords(rows: TableRow[], options: ReadOptions): Records {
  const at = findHeader(rows, options);
  const header = rows[at];
  if (!header) throw invalidFile("The file is empty.");
  const body = rows.slice(at + 1);
  checkCount(body.length);
  if (header.cells.length > MAX_COLUMNS) throw invalidAt("row", header.row, `Has more than ${MAX_COLUMNS} columns.`);

  const columns = new Map<string, number>();
  for (const [index, cell] of header.cells.entries()) {
    if (!isFilled(cell) && !body.some(({ cells }) => isFilled(cells[index]))) continue;
    const name = cell.trim() || `column ${index + 1}`;
    if (columns.has(name)) throw invalidAt("row", header.row, `Two columns are named "${name}". Rename one.`);
    columns.set(name, index);
  }

  const names = new Map([...columns].map(([name, index]) => [index, name]));
  const records = body.map(({ row, cells }) => {
    const entries: [string, string][] = [];
    cells.forEach((cell, index) => {
      if (!isFilled(cell)) return;
      const name = names.get(index);
      if (name === undefined) {
        const advice = "Put text that holds the separator in double quotes, or name the column.";
        throw invalidAt("row", row, `Has more cells than the header in row ${header.row}. ${advice}`);
      }
      entries.push([name, cell]);
    });
    return { row, values: Object.fromEntries(entries) };
  });

  const titles = rows.slice(0, at).map(({ row }) => row);
  const notes = at > 0 ? [`The header is row ${header.row}. Skipped above it: row ${listed(titles)}.`] : [];
  return { unit: "row", columns: [...columns.keys()], records, siblings: {}, notes };
}
