import type { Json } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { parseExact } from "../core/long-integers.ts";

/** Reads what another server wrote. Undefined when it is not JSON, or is nested too deeply to be stored. */
export function parseJson(text: string): Json | undefined {
  try {
    const value: Json = parseExact(text);
    return fitsIn(value, LIMITS.jsonDepth) ? value : undefined;
  } catch {
    return undefined;
  }
}

function fitsIn(value: Json, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((child) => fitsIn(child, levels - 1));
}
