import type { JsonObject } from "../../../../platform/core/json.ts";
import type { Unit } from "./problems.ts";

export interface FileRecord {
  /** Where the record starts, from 1, in the file's `unit`. */
  row: number;
  /** By column. A table's values are all text, and its blank cells are left out. */
  values: JsonObject;
}

export interface Records {
  unit: Unit;
  columns: string[];
  records: FileRecord[];
  /** What stands beside the list in a JSON or YAML object, such as promptfoo's `defaultTest`. */
  siblings: JsonObject;
  /** What was passed over, such as title rows and other sheets. */
  notes: string[];
}

export interface ReadOptions {
  /** The worksheet to read. By default, the first visible one with known columns, or else with cells. */
  sheet?: string | undefined;
  /** Whether the caller knows a column by this name. It helps to find the header below title rows. */
  isKnownColumn?: (name: string) => boolean;
}
