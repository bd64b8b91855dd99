import { strToU8, zipSync } from "fflate";
import { testCaseInput } from "../../../server/domain/catalog/content/input.ts";
import { type ReadCasesOptions, readCases } from "../../../server/domain/files/case-files/read-cases.ts";
import { Refusal } from "../../../server/platform/core/errors.ts";
import { parse } from "../../../server/platform/core/input.ts";

export const lines = (...rows: string[]) => `${rows.join("\n")}\n`;

/** Reads a file's cases, with the defaults that their schema fills in. */
export function read(filename: string, content: string | Uint8Array, options?: ReadCasesOptions) {
  const file = readCases(typeof content === "string" ? Buffer.from(content) : content, filename, options);
  return { ...file, cases: file.cases.map((testCase) => parse(testCaseInput, testCase)) };
}

export function refusalOf(action: () => unknown): Refusal {
  try {
    action();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
  throw new Error("It was not refused.");
}

type Cell = string | number | boolean | null | { t: "n" | "e"; v: number; z?: string };

/** A workbook in Excel's manner, with shared strings and styles. A sheet that is a string is its rows' XML. */
export function workbook(sheets: Record<string, Cell[][] | string>, parts: Record<string, string> = {}): Uint8Array {
  const strings: string[] = [];
  const formats = ["General"];
  function content(cell: Exclude<Cell, null>): string {
    if (typeof cell === "string")
      return `t="s"><v>${strings.push(cell.replace(/[&<]/g, (c) => `&#${c.charCodeAt(0)};`)) - 1}`;
    if (typeof cell !== "object") return `t="${typeof cell === "boolean" ? "b" : "n"}"><v>${Number(cell)}`;
    return cell.t === "e" ? 't="e"><v>#N/A' : `s="${formats.push(cell.z ?? "General") - 1}"><v>${cell.v}`;
  }
  const cellXml = (cell: Cell, column: number, row: number) =>
    cell === null ? "" : `<c r="${String.fromCharCode(65 + column)}${row}" ${content(cell)}</v></c>`;
  const each = <T>(items: T[], xml: (item: T, index: number) => string) => items.map(xml).join("");

  const files: Record<string, string> = {};
  for (const [index, rows] of Object.values(sheets).entries()) {
    const data =
      typeof rows === "string"
        ? rows
        : each(rows, (cells, r) => `<row>${each(cells, (cell, c) => cellXml(cell, c, r + 1))}</row>`);
    files[`xl/worksheets/sheet${index + 1}.xml`] =
      `<worksheet><dimension ref="A1:A2"/><sheetData>${data}</sheetData></worksheet>`;
  }
  files["xl/workbook.xml"] = `<workbook>${each(Object.keys(sheets), (name) => `<sheet name="${name}"/>`)}</workbook>`;
  files["xl/sharedStrings.xml"] = `<sst>${each(strings, (text) => `<si><t>${text}</t></si>`)}</sst>`;
  const patterns = each(formats, (code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${code}"/>`);
  const styles = each(formats, (_, index) => `<xf numFmtId="${164 + index}"/>`);
  files["xl/styles.xml"] = `<styleSheet><numFmts>${patterns}</numFmts><cellXfs>${styles}</cellXfs></styleSheet>`;
  return zipSync(
    Object.fromEntries(Object.entries({ ...files, ...parts }).map(([name, xml]) => [name, strToU8(xml)])),
    { level: 0 },
  );
}
