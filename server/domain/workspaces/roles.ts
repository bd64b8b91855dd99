import { z } from "zod";
import type { Role } from "../../platform/db/client.ts";
import { SCOPES, type Scope } from "./scopes.ts";

/** Each role is a rule over the scopes, so a new kind of resource joins the roles without being named here. */
const HOLDS: Record<Role, (scope: Scope) => boolean> = {
  VIEWER: (scope) => scope.endsWith(":read") && scope !== "token:read" && scope !== "webhook:read",
  // Not even `run:read`, which would show the judge's verdicts. A review queue gives a reviewer what there is to label.
  REVIEWER: (scope) => scope.startsWith("review:"),
  EDITOR: (scope) => !scope.startsWith("token:"),
  ADMIN: () => true,
};

export const ROLES = Object.keys(HOLDS) as Role[];

export const roleInput = z.enum(ROLES);

export function scopesOf(role: Role): Scope[] {
  return SCOPES.filter(HOLDS[role]);
}
