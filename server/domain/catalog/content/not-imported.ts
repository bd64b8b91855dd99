import { isJsonObject, type JsonObject } from "../../../platform/core/json.ts";
import { asText } from "../../../platform/core/json-path.ts";
import { distinctWarnings, type Warning } from "../../../platform/core/warning.ts";

/** Where a case's metadata keeps what its file had and Proofrun could not use, by column. */
export const NOT_IMPORTED = "notImported";

/** An import says once what it left out. The case says so on every run, until someone has dealt with it. */
export function notImportedWarnings(metadata: JsonObject): Warning[] {
  const lost = metadata[NOT_IMPORTED];
  if (!isJsonObject(lost)) return [];
  // Only assertions are kept as a list under a name that is not a variable's or a setting's.
  const lists = Object.entries(lost).filter(
    ([column, kept]) => Array.isArray(kept) && !/^(vars\.|providers$|prompts$)/.test(column),
  );
  const warnings = lists
    .flatMap(([, kept]) => kept)
    .map((assertion): Warning => {
      const type = isJsonObject(assertion) ? asText(assertion.type ?? "") : (asText(assertion).split(/[:(]/)[0] ?? "");
      return {
        code: "EXPECTATION_UNSCORED",
        message: `The imported assertion "${type.slice(0, 40)}" is not checked. Add a metric or a plugin in its place, and remove it from metadata.${NOT_IMPORTED}.`,
      };
    });
  return distinctWarnings(warnings);
}
