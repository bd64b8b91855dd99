import type { Json, JsonObject } from "../../../../platform/core/json.ts";
import type { Unit } from "./problems.ts";

export interface FileRecord {
  /** Where the record starts, from 1, in the file's `unit`. */
  row: number;
  /** By column. A table's values are all text, and its blank cells are left out. */
  values: JsonObject;
  /** What was changed or left behind in translating it from another tool's shape. */
  notes?: string[];
  /** What its key is derived from, in place of its prompt. */
  identity?: string;
  /** Records with the same thread are the turns of one conversation. */
  thread?: string;
}

export interface Records {
  unit: Unit;
  columns: string[];
  records: FileRecord[];
  /** What stands beside the list in a JSON or YAML object, such as promptfoo's `defaultTest`. */
  siblings: JsonObject;
  /** What was passed over, such as title rows and other sheets. */
  notes: string[];
  /** The fields of those columns whose meaning is known from the tool that wrote the file. */
  fields?: Record<string, string>;
  isPromptfoo?: boolean;
}

/** A document's list of records, the name that it has there, and what stands beside it. */
export interface RecordList {
  name?: string;
  items: Json[];
  siblings: JsonObject;
}

/** The files beside the one that is read. Paths are from its folder, with `/` between their parts. */
export interface Folder {
  read(path: string): Uint8Array | undefined;
  /** At least every file below a directory. */
  list(directory: string): string[];
}

export interface ReadOptions {
  /** The worksheet to read. By default, the first visible one with known columns, or else with cells. */
  sheet?: string | undefined;
  /** Whether the caller knows a column by this name. It helps to find the header below title rows. */
  isKnownColumn?: (name: string) => boolean;
  /** Finds the list in a JSON or YAML document that the caller knows the shape of. */
  findList?: (document: Json) => RecordList | undefined;
}
