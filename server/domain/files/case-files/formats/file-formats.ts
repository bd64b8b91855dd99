import { extname } from "node:path";

export const FILE_FORMATS = ["csv", "tsv", "xlsx", "json", "jsonl", "yaml"] as const;
export type FileFormat = (typeof FILE_FORMATS)[number];

const OTHER_EXTENSIONS = new Map([
  ["yml", "yaml"],
  ["ndjson", "jsonl"],
]);

/** The format that a file's extension names, if any. */
export function formatOf(filename: string): FileFormat | undefined {
  const extension = extname(filename).slice(1).toLowerCase();
  return FILE_FORMATS.find((format) => format === (OTHER_EXTENSIONS.get(extension) ?? extension));
}
