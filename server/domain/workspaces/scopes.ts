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
  "trace",
] as const;

/** `trace:send` is for an app in production, which must not be able to read what its other users said. */
export type Scope = `${(typeof RESOURCES)[number]}:${"read" | "write"}` | "trace:send";

export const SCOPES: readonly Scope[] = [
  ...RESOURCES.flatMap((resource) => [`${resource}:read`, `${resource}:write`] as const),
  "trace:send",
];

/** A scope to write a resource includes all its other scopes. */
export function grants(held: readonly string[], needed: Scope): boolean {
  return held.includes(needed) || held.includes(needed.replace(/:.*/, ":write"));
}
