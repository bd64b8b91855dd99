import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { NOT_IMPORTED } from "../../domain/catalog/content/not-imported.ts";
import { issueAt } from "../../domain/files/case-files/formats/problems.ts";
import { locate } from "../../domain/files/case-files/locate.ts";
import { type CaseFile, readCases } from "../../domain/files/case-files/read-cases.ts";
import type { DataFile } from "../../domain/files/suite-files/schema.ts";
import { type FieldIssue, messageOf, Refusal } from "../../platform/core/errors.ts";
import { diskFolder } from "../files/disk-folder.ts";
import { mistakes, type Source } from "./source.ts";

/** One case, and how to place an issue whose field is a path within it. */
export interface PlacedCase {
  fields: unknown;
  place(issue: FieldIssue): string;
}

/** Reads the data file that the suite file names at `field`. */
export function casesInFile(entry: DataFile, source: Source, field: string): { cases: PlacedCase[]; notes: string[] } {
  const read = readDataFile(entry, source, field);
  requireEveryAssertion(entry.file, read);
  return {
    cases: placedCases(entry.file, read),
    notes: read.notes.map((note) => `${entry.file}: ${inFileTerms(note)}`),
  };
}

/** An import may set an assertion aside and say so. A gate may not: the case would pass without being held to it. */
function requireEveryAssertion(name: string, { cases, mapping, rows, unit }: CaseFile): void {
  const columns = mapping.filter(({ field }) => field === "assertions").map(({ column }) => column);
  const lines = cases.flatMap(({ metadata }, index) =>
    Object.entries(metadata?.[NOT_IMPORTED] ?? {})
      .filter(([column]) => columns.includes(column))
      .map(([column, lost]) => {
        const message = `Proofrun cannot check ${JSON.stringify(lost).slice(1, -1).slice(0, 200)}. Use a metric or a plugin, or remove it.`;
        return inDataFile(name, issueAt(unit, rows[index] ?? 0, column, message));
      }),
  );
  if (lines.length > 0) throw mistakes(lines);
}

function readDataFile({ file, sheet, map = {} }: DataFile, source: Source, field: string): CaseFile {
  const mapping = Object.entries(map).map(([field, column]) => ({ field, column }));
  try {
    return readCases(readFileSync(file), file, {
      sheet,
      mapping,
      folder: diskFolder(dirname(file)),
      defaultMetrics: [],
      expectedOutputRequired: false,
    });
  } catch (error) {
    if (!(error instanceof Refusal)) {
      throw mistakes([source.place({ field, message: `Cannot read ${file} (${messageOf(error)}).` })]);
    }
    const issues = error.issues.length > 0 ? error.issues : [{ field, message: error.message }];
    const place = (issue: FieldIssue) =>
      "row" in issue ? inDataFile(file, issue) : source.place({ field, message: `${file}: ${issue.message}` });
    throw mistakes(issues.map(place).map(inFileTerms));
  }
}

function placedCases(name: string, file: CaseFile): PlacedCase[] {
  return file.cases.map(({ judgeModelId, ...fields }, index) => ({
    fields: { ...fields, judge: judgeModelId ?? undefined },
    place: (issue) => inDataFile(name, locate(file, index, issue)),
  }));
}

function inDataFile(name: string, { field, message }: FieldIssue): string {
  return `${name}, ${field}: ${message}`;
}

/** The readers advise in terms of `proofrun import`, whose options are fields here. */
function inFileTerms(advice: string): string {
  return advice
    .replace(/--map (?:"([^="]+)=([^"]+)"|([\w.]+)=(\w+))/g, "map: { $1$3: $2$4 }")
    .replace(/ \(in the API: \w+\)/g, "")
    .replace(/ If the answers are \w+ ones, use --answers \w+\./g, "")
    .replace(/--sheet\b/g, "sheet:");
}
