import type { TestCaseFields } from "../../../server/domain/catalog/content/input.ts";
import type { FileFormat } from "../../../server/domain/files/case-files/formats/file-formats.ts";
import { casesLayout } from "../../../server/domain/files/case-files/write-cases.ts";
import { type Layout, recordWriter } from "../../../server/domain/files/case-files/write-records.ts";
import { type CaseResult, resultsLayout } from "../../../server/domain/files/case-files/write-results.ts";

/** A file as an export would write it, made in memory. */
function written<Item>(name: string, format: FileFormat, layout: Layout<Item>, items: Item[]) {
  const pieces: Buffer[] = [];
  const records = items.map(layout.recordOf);
  const writer = recordWriter(format, layout.columns(), (piece) => pieces.push(Buffer.from(piece)));
  for (const record of records) writer.add(record);
  writer.end();
  return { fileName: `${name}.${format}`, bytes: Buffer.concat(pieces) };
}

export const writeCases = (name: string, format: FileFormat, cases: TestCaseFields[]) =>
  written(name, format, casesLayout(format), cases);

export const writeResults = (name: string, format: FileFormat, results: CaseResult[]) =>
  written(name, format, resultsLayout(format), results);
