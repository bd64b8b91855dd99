import { z } from "zod";
import { Refusal } from "../../platform/core/errors.ts";
import { name, parse } from "../../platform/core/input.ts";
import type { Workspace } from "../../platform/db/client.ts";
import type { App } from "../app.ts";
import { type Caller, systemCaller, transaction, withExclusiveLock } from "./caller.ts";
import { SCOPES } from "./scopes.ts";
import { issueToken } from "./tokens.ts";

/** The admin token's workspace. */
export const DEFAULT_WORKSPACE_ID = "00000000-0000-7000-8000-000000000000";

const FIRST_PROJECT = { create: { name: "Development" } };

export function getWorkspace(caller: Caller): Promise<Workspace> {
  return caller.db.workspace.findUniqueOrThrow({ where: { id: caller.workspaceId } });
}

/** Makes a workspace with one project, and a token that has every scope in it. */
export async function createWorkspace(
  caller: Caller,
  input: unknown,
): Promise<{ workspace: Workspace; token: string }> {
  if (!caller.isAdmin) throw new Refusal("FORBIDDEN", "Only the admin token can create a workspace.");
  const fields = parse(z.strictObject({ name }), input);
  return transaction(caller, async ({ db }) => {
    const workspace = await db.workspace.create({ data: { ...fields, projects: FIRST_PROJECT } });
    const access = { role: "ADMIN" as const, scopes: [...SCOPES], expiresAt: null };
    const { secret } = await issueToken(db, { workspaceId: workspace.id, name: "owner", ...access });
    return { workspace, token: secret };
  });
}

export async function ensureDefaultWorkspace(app: App): Promise<void> {
  const id = DEFAULT_WORKSPACE_ID;
  await withExclusiveLock(systemCaller(app, id, "admin"), ({ db }) =>
    db.workspace.upsert({ where: { id }, update: {}, create: { id, name: "Default", projects: FIRST_PROJECT } }),
  );
}
