import { createReadStream, createWriteStream, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { Refusal } from "../../../platform/core/errors.ts";
import type { JsonObject } from "../../../platform/core/json.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { FileFormat } from "./formats/file-formats.ts";
import { mebibytes } from "./formats/problems.ts";
import { recordWriter } from "./write-records.ts";

/**
 * Keeps an export's records on disk, a line each. A table's columns are known only once the last record has been seen,
 * and reading them all a second time could give different ones.
 */
export function spoolRecords(path: string, batches: AsyncIterable<JsonObject[]>, mostBytes: number): Promise<void> {
  async function* lines(): AsyncGenerator<Buffer> {
    let size = 0;
    for await (const records of batches) {
      const bytes = Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
      size += bytes.length;
      if (size > mostBytes) throw tooMuch(mostBytes);
      yield bytes;
    }
  }
  return pipeline(lines, createWriteStream(path));
}

/** Writes the records of a spool as a file, one at a time. It blocks, so it belongs in a thread. */
export async function writeSpooled(spool: string, path: string, format: FileFormat, columns: string[]): Promise<void> {
  const file = await open(path, "w");
  try {
    const writer = recordWriter(format, columns, (piece) => writeFileSync(file.fd, piece));
    for await (const line of linesOf(spool)) writer.add(JSON.parse(line));
    writer.end();
  } finally {
    await file.close();
  }
}

/** Not `readline`, which reads ahead of its consumer, and in later releases of Node ends a line at U+2028 too. */
async function* linesOf(path: string): AsyncGenerator<string> {
  let begun = "";
  for await (const text of createReadStream(path, "utf8")) {
    const [first = "", ...others] = text.split("\n");
    const lines = [begun + first, ...others];
    begun = lines.pop();
    yield* lines;
  }
}

function tooMuch(mostBytes: number): Refusal {
  const advice = `Export a part at a time, such as one tag${mostBytes < LIMITS.downloadBytes ? ", or use proofrun export" : ""}.`;
  return new Refusal("TOO_LARGE", `There is more than ${mebibytes(mostBytes)} to export. ${advice}`);
}
