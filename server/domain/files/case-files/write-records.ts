import Papa from "papaparse";
import { Scalar, stringify } from "yaml";
import { Refusal } from "../../../platform/core/errors.ts";
import type { Json, JsonObject } from "../../../platform/core/json.ts";
import { asText } from "../../../platform/core/json-path.ts";
import { plainText, stringifyExact } from "../../../platform/core/long-integers.ts";
import { escapeCell } from "./cell-escapes.ts";
import type { FileFormat } from "./file-formats.ts";
import { type WrittenCell, writeWorkbook } from "./formats/write-workbook.ts";

export interface WrittenFile {
  fileName: string;
  mediaType: string;
  bytes: Uint8Array;
}

const MEDIA_TYPES: Record<FileFormat, string> = {
  csv: "text/csv; charset=utf-8",
  tsv: "text/tab-separated-values; charset=utf-8",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  json: "application/json",
  jsonl: "application/jsonl",
  yaml: "application/yaml",
};

const MAX_CELL_LENGTH = 32_767;

export function isTable(format: FileFormat): boolean {
  return format === "csv" || format === "tsv" || format === "xlsx";
}

/** Writes `name.format`. In a table, lists and objects are JSON, and no cell is a formula. */
export function writeRecords(name: string, format: FileFormat, columns: string[], records: JsonObject[]): WrittenFile {
  const content = WRITERS[format](records, columns);
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return { fileName: `${name}.${format}`, mediaType: MEDIA_TYPES[format], bytes };
}

const WRITERS: Record<FileFormat, (records: JsonObject[], columns: string[]) => string | Uint8Array> = {
  csv: (records, columns) => delimited(tableOf(records, columns), ","),
  tsv: (records, columns) => delimited(tableOf(records, columns), "\t"),
  xlsx: (records, columns) => workbook(tableOf(records, columns)),
  json: (records) => `${stringifyExact(records, 2)}\n`,
  jsonl: (records) => records.map((record) => `${stringifyExact(record)}\n`).join(""),
  // One record at a time, since the library's tree for a document is many times its size.
  yaml: (records) => records.map((record) => stringify([record], tagLongInteger, YAML_STYLE)).join("") || "[]\n",
};

/** `compat` quotes what a YAML 1.1 reader, such as Python's, would not take for text: no, 1:30, 2024-01-01. */
const YAML_STYLE = { lineWidth: 0, aliasDuplicateObjects: false, compat: "yaml-1.1" } as const;

/** Without its tag, a long integer would be read back as text. */
function tagLongInteger(_key: unknown, value: unknown): unknown {
  if (typeof value !== "string" || plainText(value) === value) return value;
  return Object.assign(new Scalar(BigInt(plainText(value))), { tag: "tag:yaml.org,2002:int" });
}

function tableOf(records: JsonObject[], columns: string[]): WrittenCell[][] {
  return [columns.map(escapeCell), ...records.map((record) => columns.map((column) => cellOf(record[column])))];
}

function cellOf(value: Json = null): WrittenCell {
  if (value === null || typeof value === "number") return value;
  return escapeCell(asText(value));
}

function delimited(table: WrittenCell[][], delimiter: string): string {
  // Excel splits at its locale's separator, so an unquoted `a;=1+1` could still become a formula.
  const quotes = (cell: unknown) => typeof cell === "string" && /[,;\t]/.test(cell);
  // Without a byte-order mark, Excel does not read the file as UTF-8.
  return `\ufeff${Papa.unparse(table, { delimiter, quotes })}\r\n`;
}

function workbook(table: WrittenCell[][]): Uint8Array {
  const rows = table.map((cells, row) =>
    cells.map((cell, column) => {
      if (typeof cell !== "string") return cell;
      // xlsx has the same escapes as `escapeCell` and undoes one layer of them on reading.
      const stored = cell.replace(/_(?=x[0-9a-f]{4}_)/gi, "_x005F_");
      if (stored.length <= MAX_CELL_LENGTH) return stored;
      const where = `Row ${row + 1}, column "${table[0]?.[column]}"`;
      throw new Refusal(
        "TOO_LARGE",
        `${where} is longer than an xlsx cell's 32,767 characters. Choose another format.`,
      );
    }),
  );
  return writeWorkbook(rows);
}
