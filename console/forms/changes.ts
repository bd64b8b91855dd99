/** The fields of `after` that are not as in `before`. The order of an object's keys counts, as it does in a template. */
export function changesOf<Values extends object>(before: Values, after: Values): Partial<Values> {
  const old = new Map(Object.entries(before));
  const changed = Object.entries(after).filter(
    ([key, value]) => JSON.stringify(value) !== JSON.stringify(old.get(key)),
  );
  return Object.fromEntries(changed) as Partial<Values>;
}

/** A field that was filled in and emptied again is no change. */
export function hasChanged(before: Record<string, unknown>, after: Record<string, unknown>): boolean {
  return Object.entries(changesOf(before, after)).some(([key, value]) => value != null || before[key] != null);
}
