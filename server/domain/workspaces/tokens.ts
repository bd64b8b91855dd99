import { z } from "zod";
import { invalidField } from "../../platform/core/errors.ts";
import { name, parse, withDefault } from "../../platform/core/input.ts";
import { type Db, found, type Token } from "../../platform/db/client.ts";
import { announce } from "../../platform/db/events.ts";
import { type Page, paged } from "../../platform/db/page.ts";
import { audit, changesBetween } from "./audit.ts";
import { type Caller, requireScope, transaction } from "./caller.ts";
import { roleInput, scopesOf } from "./roles.ts";
import { SCOPES } from "./scopes.ts";
import { hashOf, newSecret } from "./secrets.ts";

const tokenInput = z
  .strictObject({
    name,
    role: withDefault(roleInput.nullable(), null),
    scopes: z.array(z.enum(SCOPES)).min(1).max(100).nullish(),
    expiresAt: z.date().nullish(),
  })
  .refine(({ role, scopes }) => !role !== !scopes, { path: ["scopes"], error: "Give either a role or scopes." });

/** A token with its secret, which is shown this once. */
export interface IssuedToken {
  token: Token;
  secret: string;
}

/** A caller can hand on only the scopes that it has itself, and for no longer than it has them. */
export async function createToken(caller: Caller, input: unknown): Promise<IssuedToken> {
  requireScope(caller, "token:write");
  const { name, role, ...asked } = parse(tokenInput, input);
  const scopes = role ? scopesOf(role) : [...new Set(asked.scopes)];
  requireScope(caller, ...scopes);
  const expiresAt = allowedExpiry(caller, asked.expiresAt ?? null);
  return transaction(caller, async (caller) => {
    const issued = await issueToken(caller.db, { workspaceId: caller.workspaceId, name, role, scopes, expiresAt });
    await audit(
      caller,
      "token.created",
      issued.token,
      changesBetween({}, { ...(role ? { role } : { scopes }), expiresAt }),
    );
    return issued;
  });
}

/** When the caller's access ends. A person's does not end with their session, since they can sign in again. */
export function accessEndsAt({ credential }: Caller): Date | null {
  return credential?.kind === "token" ? credential.expiresAt : null;
}

function allowedExpiry(caller: Caller, asked: Date | null): Date | null {
  const latest = accessEndsAt(caller);
  if (asked && asked <= caller.app.now()) throw invalidField("expiresAt", "Must be in the future.");
  if (asked && latest && asked > latest) {
    throw invalidField("expiresAt", `Must not be after ${latest.toISOString()}, when the token that makes it expires.`);
  }
  return asked ?? latest;
}

export async function issueToken(
  db: Db,
  fields: Pick<Token, "workspaceId" | "name" | "role" | "scopes" | "expiresAt">,
): Promise<IssuedToken> {
  const secret = newSecret("prt");
  return {
    secret,
    token: await db.token.create({ data: { ...fields, hash: hashOf(secret), hint: secret.slice(-4) } }),
  };
}

export function tokenStatus({ revokedAt, expiresAt }: Token, now: Date): "ACTIVE" | "EXPIRED" | "REVOKED" {
  if (revokedAt) return "REVOKED";
  return expiresAt && expiresAt <= now ? "EXPIRED" : "ACTIVE";
}

export async function listTokens(caller: Caller, page: Page): Promise<Token[]> {
  requireScope(caller, "token:read");
  return caller.db.token.findMany(paged({ workspaceId: caller.workspaceId }, "newestFirst", page));
}

/** Takes effect at once, on open subscriptions too. */
export async function revokeToken(caller: Caller, id: string): Promise<Token> {
  requireScope(caller, "token:write");
  return transaction(caller, async (caller) => {
    const { db, workspaceId, app } = caller;
    const token = await found("token", id, () => db.token.findFirst({ where: { id, workspaceId } }));
    if (token.revokedAt) return token;
    await audit(caller, "token.revoked", token);
    await announce(db, [`author:${token.id}`]);
    return db.token.update({ where: { id }, data: { revokedAt: app.now() } });
  });
}
