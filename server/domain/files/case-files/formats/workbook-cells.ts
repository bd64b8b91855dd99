import { format, isDateFormat } from "numfmt";
import type { Sheet, Workbook } from "./workbook-parts.ts";
import { type Attributes, parseXml, valueListener } from "./workbook-xml.ts";

export interface Cell {
  /** From 1. */
  row: number;
  /** From 0. */
  column: number;
  text: string;
  isError: boolean;
}

/** The formats that a workbook names by number alone (ECMA-376, part 1, 18.8.30), apart from its dates. */
const BUILT_IN: Record<number, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  32: "h:mm",
  33: "h:mm:ss",
  37: "#,##0 ;(#,##0)",
  38: "#,##0 ;(#,##0)",
  39: "#,##0.00;(#,##0.00)",
  40: "#,##0.00;(#,##0.00)",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mmss.0",
  48: "##0.0E+0",
};
const BUILT_IN_DATES = new Set([
  14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58,
]);

const DAYS_FROM_1900_TO_1904 = 1462;

/** The cells that hold something, as they are parsed. Only those are visited, since a sheet may claim billions. */
export function* cellsOf({ xml }: Sheet, workbook: Workbook): Generator<Cell> {
  const parsed: Cell[] = [];
  let row = 0;
  let column = -1;
  const values = valueListener("c", (value, attributes) => {
    // A row or a cell without an address follows the one before it.
    const [, letters, digits] = /^([A-Z]+)(\d+)$/.exec(attributes.r ?? "") ?? [];
    column = letters ? [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1 : column + 1;
    row = digits ? Number(digits) : row;
    const text = shownText(value, attributes, workbook);
    if (/\S/.test(text)) parsed.push({ row, column, text, isError: attributes.t === "e" });
  });
  const open = (name: string, attributes: Attributes) => {
    if (name === "row") [row, column] = [Number(attributes.r ?? row + 1), -1];
    values.open(name, attributes);
  };
  for (const _slice of parseXml(xml, { ...values, open })) yield* parsed.splice(0);
}

/** A cell as its author sees it (007, 25%, $500), except that dates, which readers see differently, are ISO 8601. */
function shownText(value: string, { t: type = "n", s: style }: Attributes, workbook: Workbook): string {
  if (value === "") return "";
  if (type === "s") return workbook.strings[Number(value)] ?? "";
  if (type === "b") return value === "1" || value === "true" ? "TRUE" : "FALSE";
  if (type === "d") return value.replace(/T00:00:00(?:\.0+)?Z?$|(?:\.\d+)?Z?$/, "").replace("T", " ");
  if (type !== "n" || Number.isNaN(Number(value))) return value;
  return shownNumber(value, workbook.formats[Number(style ?? 0)] ?? 0, workbook.date1904);
}

function shownNumber(written: string, given: string | number, date1904: boolean): string {
  const value = Number(written);
  const pattern =
    typeof given === "string" ? given : BUILT_IN_DATES.has(given) ? "yyyy" : (BUILT_IN[given] ?? "General");
  // Excel itself keeps 15 digits, but other programs write an id in full.
  if (/^-?\d{16,}$/.test(written) && /^(?:General|@|0)$/i.test(pattern)) return written;
  const plain = Number.isSafeInteger(value) ? String(value) : String(Number(value.toPrecision(15)));
  if (/^(?:General|@)$/i.test(pattern)) return plain;
  try {
    const isDate = isDateFormat(pattern) && /[dy]/i.test(pattern.replace(/\[.*?\]|".*?"/g, ""));
    // A currency such as [$€-407] names a locale, which does not decide the separators that Excel shows.
    if (!isDate) return format(pattern.replace(/(\[\$[^\]-]*)-[^\]]*/g, "$1"), value, { nbsp: false }).trim() || plain;
    const iso = Number.isInteger(value) ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss";
    return format(iso, date1904 ? value + DAYS_FROM_1900_TO_1904 : value, { nbsp: false });
  } catch {
    return plain;
  }
}
