import type { Json, JsonObject } from "../../../../../platform/core/json.ts";
import { BadValue } from "../../fields/values.ts";
import { checkCount } from "../../formats/objects.ts";
import type { Folder } from "../../formats/types.ts";
import { dataIn } from "./config.ts";
import { filesAt, isFileReference, textIn } from "./references.ts";
import { isTemplate, type Render } from "./template/render.ts";

/** How deep promptfoo follows variables inside variables. */
const PASSES = 5;

/**
 * promptfoo runs a test once for each combination of its variables' values. A variable has several when it is a list
 * that starts with a text, or a pattern of files.
 */
export function combinations(variables: JsonObject, folder: Folder | undefined): JsonObject[] {
  let sets = [variables];
  for (const [name, value] of Object.entries(variables)) {
    const values = choicesOf(value, folder);
    if (!values) continue;
    checkCount(sets.length * values.length);
    sets = sets.flatMap((set) => values.map((each) => ({ ...set, [name]: each })));
  }
  return sets;
}

function choicesOf(value: Json, folder: Folder | undefined): Json[] | null {
  if (Array.isArray(value)) return typeof value[0] === "string" ? value : null;
  if (!isFileReference(value) || !value.includes("*")) return null;
  return unlessBad(() => filesAt(value, folder).map(({ path }) => `file://${path}`), null);
}

/** Puts each file's text in place of its name. `onUnread` is told why a variable had to stay as it was. */
export function withFiles(
  variables: JsonObject,
  folder: Folder | undefined,
  onUnread: (name: string, why: string) => void,
): JsonObject {
  return mapped(variables, (value, name) => {
    if (!isFileReference(value)) return value;
    try {
      const texts = filesAt(value, folder).map((file) =>
        /^ya?ml$/.test(file.extension) ? JSON.stringify(dataIn(file)) : textIn(file).trim(),
      );
      return texts.join("\n");
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      onUnread(name, error.message);
      return value;
    }
  });
}

/** Fills in variables inside variables. Text that only looks like a template stays as it is. */
export function resolved(given: JsonObject, render: Render): JsonObject {
  let variables = mapped(given, (value) => (typeof value === "string" ? value.replace(/\n$/, "") : value));
  const isOpen = (value: Json): value is string => typeof value === "string" && isTemplate(value);
  for (let pass = 0; pass < PASSES && Object.values(variables).some(isOpen); pass++) {
    const known = variables;
    variables = mapped(known, (value) => {
      if (!isOpen(value)) return value;
      let isWhole = true;
      const filled = unlessBad(() => render(value, known, () => (isWhole = false)), value);
      return isWhole ? filled : value;
    });
  }
  return variables;
}

function mapped(variables: JsonObject, change: (value: Json, name: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, change(value, name)]));
}

function unlessBad<T>(work: () => T, fallback: T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof BadValue) return fallback;
    throw error;
  }
}
