import { type FieldIssue, invalidInput, Refusal } from "../../../../platform/core/errors.ts";
import { LIMITS } from "../../../../platform/core/limits.ts";

/** What a position counts: a table's rows as a spreadsheet numbers them, lines of text, or a JSON list's items. */
export type Unit = "row" | "line" | "item";

/** An issue whose `field` says where in the file it is, such as `row 3, column "Question"`. */
export interface FileIssue extends FieldIssue {
  row: number;
  column: string | null;
}

export function issueAt(unit: Unit, row: number, column: string | null, message: string): FileIssue {
  const within = column === null ? "" : `, ${unit === "row" ? "column" : "field"} ${JSON.stringify(column)}`;
  return { field: `${unit} ${row}${within}`, row, column, message };
}

export function invalidAt(unit: Unit, row: number, message: string): Refusal {
  return invalidInput([issueAt(unit, row, null, message)]);
}

/** Refuses a file as a whole. */
export function invalidFile(message: string): Refusal {
  return new Refusal("BAD_USER_INPUT", message);
}

export function tooLarge(excess: string): Refusal {
  return new Refusal("TOO_LARGE", `${excess}. Split it into smaller files.`);
}

export function requireImportable(bytes: number): void {
  if (bytes > LIMITS.importBytes) throw tooLarge(`The file is larger than ${mebibytes(LIMITS.importBytes)}`);
}

export function mebibytes(bytes: number): string {
  return `${bytes / 2 ** 20} MiB`;
}

const NAMED = 8;

/** "a, b, c and 12 more". */
export function listed(items: readonly (string | number)[]): string {
  const named = items.slice(0, NAMED).join(", ");
  return items.length > NAMED ? `${named} and ${(items.length - NAMED).toLocaleString("en")} more` : named;
}

export function quoted(names: readonly string[]): string {
  return listed(names.map((name) => JSON.stringify(name.slice(0, 60))));
}
