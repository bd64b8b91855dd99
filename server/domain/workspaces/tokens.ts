import { createHash, randomBytes } from "node:crypto";
import { z } from "zod";
import { name, parse } from "../../platform/core/input.ts";
import { type Db, found, type Token } from "../../platform/db/client.ts";
import { announce } from "../../platform/db/events.ts";
import { type Page, paged } from "../../platform/db/page.ts";
import { type Caller, requireScope } from "./caller.ts";
import { SCOPES, wereEveryScope } from "./scopes.ts";

const tokenInput = z.strictObject({ name, scopes: z.array(z.enum(SCOPES)).min(1).max(100) });

/** A token with its secret, which is shown this once. */
export interface IssuedToken {
  token: Token;
  secret: string;
}

export function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("base64url");
}

/** A token can hand on only the scopes that it has itself. */
export async function createToken(caller: Caller, input: unknown): Promise<IssuedToken> {
  requireScope(caller, "token:write");
  const { name, scopes } = parse(tokenInput, input);
  if (!wereEveryScope(caller.scopes)) requireScope(caller, ...scopes);
  return issueToken(caller.db, { workspaceId: caller.workspaceId, name, scopes: [...new Set(scopes)] });
}

export async function issueToken(db: Db, fields: Pick<Token, "workspaceId" | "name" | "scopes">): Promise<IssuedToken> {
  const secret = `prt_${randomBytes(32).toString("base64url")}`;
  return {
    secret,
    token: await db.token.create({ data: { ...fields, hash: hashOf(secret), hint: secret.slice(-4) } }),
  };
}

export async function listTokens(caller: Caller, page: Page): Promise<Token[]> {
  requireScope(caller, "token:read");
  return caller.db.token.findMany(paged({ workspaceId: caller.workspaceId }, "newestFirst", page));
}

/** Takes effect at once, on open subscriptions too. */
export async function revokeToken(caller: Caller, id: string): Promise<Token> {
  requireScope(caller, "token:write");
  const { db, workspaceId, app } = caller;
  const token = await found("token", id, () => db.token.findFirst({ where: { id, workspaceId } }));
  const revoked = await db.token.update({ where: { id }, data: { revokedAt: token.revokedAt ?? app.now() } });
  await announce(db, [`token:${token.id}`]);
  return revoked;
}
