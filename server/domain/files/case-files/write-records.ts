import Papa from "papaparse";
import { Scalar, stringify } from "yaml";
import { Refusal } from "../../../platform/core/errors.ts";
import type { Json, JsonObject } from "../../../platform/core/json.ts";
import { asText } from "../../../platform/core/json-path.ts";
import { plainText, stringifyExact } from "../../../platform/core/long-integers.ts";
import { escapeCell } from "./cell-escapes.ts";
import type { FileFormat } from "./formats/file-formats.ts";
import { type Writer, type WrittenCell, workbookWriter } from "./formats/write-workbook.ts";

/** How the items of one export become records. */
export interface Layout<Item> {
  recordOf(item: Item): JsonObject;
  /** Those of a table of the records so far. */
  columns(): string[];
}

type Emit = (piece: string | Uint8Array) => void;

export const MEDIA_TYPES: Record<FileFormat, string> = {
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

/** In a table, lists and objects are JSON, and no cell is a formula. */
export function recordWriter(format: FileFormat, columns: string[], emit: Emit): Writer<JsonObject> {
  return WRITERS[format](emit, columns);
}

const WRITERS: Record<FileFormat, (emit: Emit, columns: string[]) => Writer<JsonObject>> = {
  csv: (emit, columns) => table(columns, delimited(emit, ",")),
  tsv: (emit, columns) => table(columns, delimited(emit, "\t")),
  xlsx: (emit, columns) => table(columns, workbook(emit, columns)),
  json(emit) {
    let isEmpty = true;
    return {
      add(record) {
        emit(`${isEmpty ? "[" : ","}${stringifyExact([record], 2).slice(1, -2)}`);
        isEmpty = false;
      },
      end: () => emit(isEmpty ? "[]\n" : "\n]\n"),
    };
  },
  jsonl: (emit) => ({ add: (record) => emit(`${stringifyExact(record)}\n`), end() {} }),
  yaml(emit) {
    let isEmpty = true;
    return {
      add(record) {
        emit(yamlItem(record));
        isEmpty = false;
      },
      end: () => emit(isEmpty ? "[]\n" : ""),
    };
  },
};

export function yamlItem(record: JsonObject): string {
  return stringify([record], tagLongInteger, YAML_STYLE);
}

/** `compat` quotes what a YAML 1.1 reader, such as Python's, would not take for text: no, 1:30, 2024-01-01. */
const YAML_STYLE = { lineWidth: 0, aliasDuplicateObjects: false, compat: "yaml-1.1" } as const;

/** Without its tag, a long integer would be read back as text. */
function tagLongInteger(_key: unknown, value: unknown): unknown {
  if (typeof value !== "string" || plainText(value) === value) return value;
  return Object.assign(new Scalar(BigInt(plainText(value))), { tag: "tag:yaml.org,2002:int" });
}

function table(columns: string[], rows: Writer<WrittenCell[]>): Writer<JsonObject> {
  rows.add(columns.map(escapeCell));
  return { add: (record) => rows.add(columns.map((column) => cellOf(record[column]))), end: rows.end };
}

function cellOf(value: Json = null): WrittenCell {
  if (value === null || typeof value === "number") return value;
  return escapeCell(asText(value));
}

function delimited(emit: Emit, delimiter: string): Writer<WrittenCell[]> {
  // Excel splits at its locale's separator, so an unquoted `a;=1+1` could still become a formula.
  const quotes = (cell: unknown) => typeof cell === "string" && /[,;\t]/.test(cell);
  // Without a byte-order mark, Excel does not read the file as UTF-8.
  emit("\ufeff");
  return { add: (cells) => emit(`${Papa.unparse([cells], { delimiter, quotes })}\r\n`), end() {} };
}

function workbook(emit: Emit, columns: string[]): Writer<WrittenCell[]> {
  const sheet = workbookWriter(emit);
  let row = 0;
  function stored(cell: WrittenCell, column: number): WrittenCell {
    if (typeof cell !== "string") return cell;
    // xlsx has the same escapes as `escapeCell` and undoes one layer of them on reading.
    const text = cell.replace(/_(?=x[0-9a-f]{4}_)/gi, "_x005F_");
    if (text.length <= MAX_CELL_LENGTH) return text;
    const where = `Row ${row}, column "${columns[column]}"`;
    throw new Refusal("TOO_LARGE", `${where} is longer than an xlsx cell's 32,767 characters. Choose another format.`);
  }
  return {
    add(cells) {
      row++;
      sheet.add(cells.map(stored));
    },
    end: sheet.end,
  };
}
