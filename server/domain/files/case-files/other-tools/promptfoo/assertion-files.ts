import { isJsonObject, type Json, type JsonObject } from "../../../../../platform/core/json.ts";
import { BadValue } from "../../fields/values.ts";
import type { Folder } from "../../formats/types.ts";
import { dataIn, listOr } from "./config.ts";
import { filesAt, isFileReference, textIn } from "./references.ts";

/**
 * A test's assertions with the values that they keep in files, and with what its options say of them. A value that
 * cannot be read stays a reference, and its assertion is reported later.
 */
export function withAssertionFiles(assertions: Json[], options: JsonObject, folder: Folder | undefined): Json[] {
  function read(value: Json): Json {
    if (Array.isArray(value)) return value.map(read);
    if (!isFileReference(value)) return value;
    try {
      const [file, ...others] = filesAt(value, folder);
      if (!file || others.length > 0) return value;
      return /^(json|ya?ml)$/.test(file.extension) ? dataIn(file) : textIn(file).trim();
    } catch (error) {
      if (error instanceof BadValue) return value;
      throw error;
    }
  }

  function filled(assertion: Json): Json {
    if (!isJsonObject(assertion)) return assertion;
    if ("assert" in assertion) return { ...assertion, assert: listOr(assertion.assert).map(filled) };
    if (assertion.type === "similar")
      return { provider: options.provider ?? null, ...assertion, value: read(assertion.value ?? null) };
    return assertion.value === undefined ? assertion : { ...assertion, value: read(assertion.value) };
  }

  const transform = options.transform ?? options.postprocess;
  const all = assertions.map(filled);
  // They are about what the code makes of the answer, and not about the answer.
  return transform && all.length > 0 ? [{ type: "assert-set", transform, assert: all }] : all;
}
