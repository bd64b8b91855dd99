import { LIMITS } from "../../../platform/core/limits.ts";
import { FILE_FORMATS, type FileFormat, formatOf } from "./file-formats.ts";
import { readDelimited } from "./formats/delimited.ts";
import { readJson, readJsonLines } from "./formats/json.ts";
import { invalidFile, mebibytes, tooLarge } from "./formats/problems.ts";
import type { ReadOptions, Records } from "./formats/types.ts";
import { readWorkbook } from "./formats/workbook.ts";
import { readYaml } from "./formats/yaml.ts";

export type { FileRecord, ReadOptions, Records } from "./formats/types.ts";

/** Reads a file into at least one record, or throws a `Refusal` that says where the file is at fault. */
export function readRecords(bytes: Uint8Array, filename: string, options: ReadOptions = {}): Records {
  const format = formatOf(filename);
  if (!format) throw invalidFile(`The file's name must end in one of: .${FILE_FORMATS.join(", .")}.`);
  if (bytes.length > LIMITS.requestBytes) throw tooLarge(`The file is larger than ${mebibytes(LIMITS.requestBytes)}`);
  if (bytes.length === 0) throw invalidFile("The file is empty.");
  const read = format === "xlsx" ? readWorkbook(bytes, options) : TEXT_READERS[format](textOf(bytes), options);
  if (read.records.length === 0) {
    throw invalidFile(read.unit === "row" ? "The file has no rows below its header." : "The file's list is empty.");
  }
  return read;
}

const TEXT_READERS: Record<Exclude<FileFormat, "xlsx">, (text: string, options: ReadOptions) => Records> = {
  csv: readDelimited,
  tsv: readDelimited,
  json: readJson,
  jsonl: readJsonLines,
  yaml: readYaml,
};

function textOf(bytes: Uint8Array): string {
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw invalidFile('The file is not UTF-8 text. Save it as UTF-8 (in Excel: "CSV UTF-8", or xlsx) and try again.');
  }
  if (!text.trim()) throw invalidFile("The file is empty.");
  if (text.startsWith("version https://git-lfs")) {
    throw invalidFile("The file is a Git LFS pointer, not the data. Run `git lfs pull` and try again.");
  }
  return text.replace(/\r\n?/g, "\n");
}
