import { readFileSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { requireImportable } from "../../domain/files/case-files/formats/problems.ts";
import { messageOf, Refusal, SetupError } from "../../platform/core/errors.ts";

export interface Upload {
  fileName: string;
  base64: string;
  files?: { path: string; base64: string }[];
}

const MAY_NAME_FILES = ["file://", "prompts", "defaultTest"];

/** A file of cases as the server takes it, with the files that it names. */
export async function uploadOf(file: string): Promise<Upload> {
  const bytes = readBytes(file);
  const upload = { fileName: basename(file), base64: bytes.toString("base64") };
  if (!MAY_NAME_FILES.some((word) => bytes.includes(word))) return upload;

  // Reading it here is what shows which files it names.
  const { readColumns } = await import("../../domain/files/case-files/read-cases.ts");
  const folder = (await import("./disk-folder.ts")).diskFolder(dirname(file));
  try {
    readColumns(bytes, file, { folder });
  } catch (error) {
    // The server will refuse it too, and list its mistakes as for any other file.
    if (!(error instanceof Refusal) || error.code === "TOO_LARGE") throw error;
  }
  return { ...upload, files: [...folder.opened].map(([path, read]) => ({ path, base64: read.toString("base64") })) };
}

export function readBytes(file: string): Buffer {
  try {
    requireImportable(statSync(file).size);
    return readFileSync(file);
  } catch (error) {
    throw error instanceof Refusal ? error : new SetupError(`Cannot read ${file} (${messageOf(error)}).`);
  }
}
