import { type CellObject, read, SSF, utils, type WorkBook, type WorkSheet } from "@e965/xlsx";
import { unzipSync, zipSync } from "fflate";
import { LIMITS } from "../../../../platform/core/limits.ts";
import { MAX_COLUMNS } from "./objects.ts";
import { invalidAt, invalidFile, mebibytes, quoted, tooLarge } from "./problems.ts";
import { HEADER_SEARCH, isFilled, type TableRow, tableRecords } from "./table.ts";
import type { ReadOptions, Records } from "./types.ts";

/** Markup makes a sheet about twice as large as its text. */
const MAX_UNPACKED_BYTES = 2 * LIMITS.requestBytes;

export function readWorkbook(bytes: Uint8Array, options: ReadOptions): Records {
  const workbook = open(bytes);
  const filled = workbook.SheetNames.filter((name) => workbook.Sheets[name]?.["!ref"]);
  const hidden = workbook.Workbook?.Sheets?.filter((sheet) => sheet.Hidden).map((sheet) => sheet.name) ?? [];
  const visible = filled.filter((each) => !hidden.includes(each));
  const name = options.sheet ?? visible.find((each) => hasKnownHeader(workbook.Sheets[each], options)) ?? visible[0];
  if (name === undefined) throw invalidFile("The file is empty.");
  const sheet = filled.includes(name) ? workbook.Sheets[name] : undefined;
  if (!sheet) throw invalidFile(`No sheet named "${name}" has cells. These do: ${quoted(filled)}.`);

  const table = tableRecords(rowsOf(sheet, workbook.Workbook?.WBProps?.date1904 ?? false), options);
  const others = filled.filter((each) => each !== name);
  if (others.length > 0) table.notes.push(`Read the sheet "${name}", not ${quoted(others)}. --sheet chooses another.`);
  return table;
}

/** Tells a sheet of cases from a cover page before it. */
function hasKnownHeader(sheet: WorkSheet = {}, { isKnownColumn }: ReadOptions): boolean {
  const range = { s: { r: 0, c: 0 }, e: { r: HEADER_SEARCH, c: 100 } };
  const rows = utils.sheet_to_json<unknown[]>(sheet, { header: 1, range });
  return rows.some((cells) => cells.filter((cell) => typeof cell === "string" && isKnownColumn?.(cell)).length > 1);
}

function open(bytes: Uint8Array): WorkBook {
  let unpacked = 0;
  try {
    const parts = unzipSync(bytes, {
      filter({ name, originalSize, size }) {
        if (!/\.(xml|rels)$/.test(name)) return false;
        unpacked += Math.max(originalSize, size);
        if (unpacked > MAX_UNPACKED_BYTES) throw new RangeError();
        return true;
      },
    });
    // fflate keeps each part to the size that it declares and SheetJS does not, so SheetJS gets them already unpacked.
    return read(zipSync(parts, { level: 0 }), { type: "array", cellNF: true, cellHTML: false, cellText: false });
  } catch {
    if (unpacked > MAX_UNPACKED_BYTES)
      throw tooLarge(`The workbook unpacks to more than ${mebibytes(MAX_UNPACKED_BYTES)}`);
    throw invalidFile("The file is damaged, protected by a password or not an xlsx workbook. Save it again as xlsx.");
  }
}

/** Visits only the cells that exist, since a sheet may claim billions. */
function rowsOf(sheet: WorkSheet, date1904: boolean): TableRow[] {
  const rows = new Map<number, string[]>();
  let characters = 0;
  let width = 0;
  for (const address of Object.keys(sheet)) {
    if (address.startsWith("!")) continue;
    const { r, c } = utils.decode_cell(address);
    const cell: CellObject = sheet[address];
    if (cell.t === "e") throw invalidAt("row", r + 1, `Cell ${address} holds a formula's error. Correct or clear it.`);
    const text = shownText(cell, date1904);
    if (!isFilled(text)) continue;
    if (c >= MAX_COLUMNS) throw invalidAt("row", r + 1, `Has more than ${MAX_COLUMNS} columns.`);
    // Many cells can share one stored string.
    characters += text.length;
    if (characters > LIMITS.requestBytes)
      throw tooLarge(`The sheet holds more than ${mebibytes(LIMITS.requestBytes)} of text`);
    const cells = rows.get(r) ?? [];
    cells[c] = text.replace(/\r\n?/g, "\n");
    rows.set(r, cells);
    width = Math.max(width, c + 1);
  }
  return [...rows]
    .sort(([a], [b]) => a - b)
    .map(([r, cells], index) => ({
      row: r + 1,
      // Any of the first rows may be the header, which must reach every column.
      cells: index < HEADER_SEARCH ? Array.from({ length: width }, (_, c) => cells[c] ?? "") : cells,
    }));
}

/** A cell as its author sees it (007, 25%, $500), except that dates, which readers see differently, are ISO 8601. */
function shownText({ v: value, z: format = "General" }: CellObject, date1904: boolean): string {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value !== "number") return String(value ?? "");
  const plain = String(Number(value.toPrecision(15)));
  if (format === "General" || format === "@") return Number.isSafeInteger(value) ? String(value) : plain;
  const isDate = SSF.is_date(format) && /[dy]/i.test(String(format).replace(/\[.*?\]|".*?"/g, ""));
  const iso = Number.isInteger(value) ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss";
  try {
    return SSF.format(isDate ? iso : format, value, { date1904 }).trim() || plain;
  } catch {
    return plain;
  }
}
