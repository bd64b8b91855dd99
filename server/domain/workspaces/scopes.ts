const FIRST_RESOURCES = [
  "project",
  "model",
  "target",
  "test_case",
  "run",
  "eval_suite",
  "review",
  "webhook",
  "token",
] as const;

const RESOURCES = [...FIRST_RESOURCES, "trace"] as const;

/** `trace:send` is for an app in production, which must not be able to read what its other users said. */
export type Scope = `${(typeof RESOURCES)[number]}:${"read" | "write"}` | "trace:send";

export const SCOPES: readonly Scope[] = [...scopesOf(RESOURCES), "trace:send"];

/** A scope to write a resource includes all its other scopes. */
export function grants(held: readonly string[], needed: Scope): boolean {
  return held.includes(needed) || held.includes(needed.replace(/:.*/, ":write"));
}

/**
 * Whether these are just the scopes that release 1.0 had. Such a token gains none of the later ones, but may make a
 * token that has them. Nothing else could in a workspace that 1.0 made.
 */
export function wereEveryScope(held: readonly string[]): boolean {
  const first = scopesOf(FIRST_RESOURCES);
  return held.length === first.length && first.every((scope) => held.includes(scope));
}

function scopesOf(resources: readonly (typeof RESOURCES)[number][]): Scope[] {
  return resources.flatMap((resource) => [`${resource}:read`, `${resource}:write`] as const);
}
