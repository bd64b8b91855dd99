import { type CellObject, utils, write } from "@e965/xlsx";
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

export function workbook(sheets: Record<string, (string | number | boolean | null | CellObject)[][]>): Uint8Array {
  const book = utils.book_new();
  for (const [name, rows] of Object.entries(sheets)) utils.book_append_sheet(book, utils.aoa_to_sheet(rows), name);
  return write(book, { type: "buffer", bookType: "xlsx", bookSST: true });
}
