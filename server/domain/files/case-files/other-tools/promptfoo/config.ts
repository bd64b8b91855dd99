import { Refusal } from "../../../../../platform/core/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../../../platform/core/json.ts";
import { BadValue } from "../../fields/values.ts";
import { invalidFile } from "../../formats/problems.ts";
import type { Folder, RecordList } from "../../formats/types.ts";
import { parseYaml } from "../../formats/yaml.ts";
import { filesAt, type NamedFile, textIn } from "./references.ts";

/** Marks an entry of `tests` that is the path of a file of tests. */
export const TESTS_FILE = "$file";

/** A config's `tests` may be a path or hold paths. With none, promptfoo runs each prompt once. */
export function testsInConfig(document: Json): RecordList | undefined {
  if (!isJsonObject(document)) return undefined;
  const { tests = null, ...siblings } = document;
  const given = [tests ?? []].flat();
  const namesFiles = given.some((test) => typeof test === "string" && /^\w+:\/\//.test(test));
  if (!("prompts" in document) && !namesFiles) return undefined;
  if (given.length === 0 && !("providers" in document || "targets" in document)) return undefined;
  if (given.length === 0 && "redteam" in document) {
    throw invalidFile("This config has promptfoo write its tests. Import the redteam.yaml that promptfoo generates.");
  }
  const items = given.map((test) => {
    const path = isJsonObject(test) && !("vars" in test) ? test.path : test;
    return typeof path === "string" ? { [TESTS_FILE]: path } : test;
  });
  const none: JsonObject = "scenarios" in document ? { [TESTS_FILE]: null } : {};
  return { name: "tests", items: items.length > 0 ? items : [none], siblings };
}

/** Runs `read`, and refuses the import if the reference that it follows cannot be. Going without would lose checks. */
export function following<T>(field: string, reference: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const subject = `In "${field}", ${reference.slice(0, 200)}`;
    if (error instanceof BadValue) throw invalidFile(`${subject} ${error.message}.`);
    throw error instanceof Refusal ? new Refusal(error.code, `${subject}: ${error.message}`) : error;
  }
}

/** A setting that promptfoo lets a JSON or YAML file stand in for. Several files give a list. */
export function inlined(field: string, value: Json | undefined, folder: Folder | undefined): Json {
  if (typeof value !== "string") return value ?? null;
  const values = following(field, value, () => filesAt(value, folder).map(dataIn));
  return values.length === 1 ? (values[0] ?? null) : values.flat();
}

export function dataIn(file: NamedFile): Json {
  return parseYaml(textIn(file)).value;
}

export function objectOr(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function listOr(value: Json | undefined): Json[] {
  return [value ?? []].flat();
}
