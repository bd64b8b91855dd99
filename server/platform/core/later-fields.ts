import { isDeepStrictEqual } from "node:util";

/**
 * The fields that a stored shape has gained since release 1.0. Each has a default that means "as it was before the
 * field existed", so no row needs rewriting when one is added.
 */
export interface LaterFields<T> {
  /** A value as any release stored it, with the fields that it lacks filled in. */
  upgrade(stored: T): T;
  /** The value as release 1.0 would have had it, plus the later fields that it really uses. Fingerprints hash this. */
  withoutDefaults(value: T): Partial<T>;
}

export function laterFields<T extends object>(defaults: Partial<T>): LaterFields<T> {
  const entries = Object.entries(defaults);
  return {
    upgrade(stored) {
      const missing = entries.filter(([field]) => !Object.hasOwn(stored, field));
      return missing.length === 0 ? stored : { ...stored, ...Object.fromEntries(missing) };
    },
    withoutDefaults(value) {
      const rest = { ...value };
      for (const [field, fallback] of entries) {
        if (isDeepStrictEqual(Reflect.get(rest, field), fallback)) Reflect.deleteProperty(rest, field);
      }
      return rest;
    },
  };
}
