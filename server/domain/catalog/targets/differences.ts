import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type Json } from "../../../platform/core/json.ts";
import type { Version } from "../../../platform/db/client.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { type Definition, definitionOf, endpointsIn, type StepDefinition } from "./definition.ts";
import { findVersion } from "./versions.ts";

/** One field in which two versions differ. */
export interface Difference {
  path: string;
  before: Json;
  after: Json;
}

export async function compareVersions(caller: Caller, beforeId: string, afterId: string): Promise<Difference[]> {
  requireScope(caller, "target:read");
  const [before, after] = [await findVersion(caller, beforeId), await findVersion(caller, afterId)];
  const known = new Set(endpointsIn(definitionOf(before)).map(({ secrets }) => secrets));
  return differences([], fieldsOf(before, known), fieldsOf(after, known));
}

/** A version under the names that its input has. Of secret headers it shows only whether they are `known` ones. */
function fieldsOf(version: Version, known: ReadonlySet<string | null>): Json {
  function shown(part: Definition | StepDefinition): object {
    if (part.type === "workflow") return { steps: part.steps.map(shown) };
    const { type: _, ...fields } = part;
    if ("metrics" in fields) {
      const { name, ...test } = fields;
      return { name, test };
    }
    if (!("endpoint" in fields)) return fields;
    const { endpoint, ...others } = fields;
    const { secrets, ...http } = endpoint;
    return { ...others, http: { ...http, headers: secrets && (known.has(secrets) ? "(secret)" : "(new secret)") } };
  }
  return { revision: version.revision, ...shown(definitionOf(version)) };
}

function differences(path: string[], before: Json, after: Json): Difference[] {
  if (isDeepStrictEqual(before, after)) return [];
  const bothLists = Array.isArray(before) && Array.isArray(after);
  if (bothLists || (isJsonObject(before) && isJsonObject(after))) {
    const [a, b] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    const keys = new Set([...a.keys(), ...b.keys()]);
    return [...keys].flatMap((key) => differences([...path, key], a.get(key) ?? null, b.get(key) ?? null));
  }
  return [{ path: path.join("."), before, after }];
}
