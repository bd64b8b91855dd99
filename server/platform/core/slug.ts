const SLUG_LENGTH = 80;

/** Lower-case letters and digits of any script, joined by hyphens. Empty when the text has none. */
export function slugOf(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...words.join("-")].slice(0, SLUG_LENGTH).join("").replace(/-$/, "");
}

/** Hands out `base`, then `base-2`, `base-3` and so on, skipping whatever is `taken`. */
export function uniqueNames(taken: Iterable<string>): (base: string) => string {
  const used = new Set(taken);
  const lastSuffix = new Map<string, number>();
  return (base) => {
    let suffix = lastSuffix.get(base) ?? 1;
    let candidate = base;
    while (used.has(candidate)) candidate = `${base}-${++suffix}`;
    lastSuffix.set(base, suffix);
    used.add(candidate);
    return candidate;
  };
}
