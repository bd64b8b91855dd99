const RESOURCES = [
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

export type Scope = `${(typeof RESOURCES)[number]}:${"read" | "write"}`;

export const SCOPES: readonly Scope[] = RESOURCES.flatMap(
  (resource) => [`${resource}:read`, `${resource}:write`] as const,
);

/** A scope to write a resource includes reading it. */
export function grants(held: readonly string[], needed: Scope): boolean {
  return held.includes(needed) || held.includes(needed.replace(/:read$/, ":write"));
}
