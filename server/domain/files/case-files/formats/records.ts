import { LIMITS } from "../../../../platform/core/limits.ts";
import { readDelimited } from "./delimited.ts";
import { FILE_FORMATS, type FileFormat, formatOf } from "./file-formats.ts";
import { readJson, readJsonLines } from "./json.ts";
import { invalidFile, mebibytes, tooLarge } from "./problems.ts";
import { textOf } from "./text.ts";
import type { ReadOptions, Records } from "./types.ts";
import { readWorkbook } from "./workbook.ts";
import { readYaml } from "./yaml.ts";

export type { FileRecord, ReadOptions, Records } from "./types.ts";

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
