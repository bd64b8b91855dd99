import { Refusal } from "../../platform/core/errors.ts";
import type { Member, Session, Token } from "../../platform/db/client.ts";
import type { App } from "../app.ts";
import { BUILT_IN_AUTHORS, type Caller, systemCaller } from "./caller.ts";
import { scopesOf } from "./roles.ts";
import { hashOf } from "./secrets.ts";
import { tokenStatus } from "./tokens.ts";
import { DEFAULT_WORKSPACE_ID } from "./workspaces.ts";

/** What a browser keeps of a sign-in: its secret, and which of the workspaces that it opened is in use. */
export interface SessionKey {
  secret: string;
  workspaceId: string;
}

/** Turns the value of an `Authorization` header, or else a session, into a caller, or refuses it. */
export type Authenticate = (authorization: unknown, session?: SessionKey) => Promise<Caller>;

export function authenticator(app: App, adminToken: string): Authenticate {
  const adminHash = hashOf(adminToken);
  return async (authorization, session) => {
    if (session && !authorization) return sessionCaller(app, session);
    const secret = typeof authorization === "string" ? /^Bearer +(\S+) *$/i.exec(authorization)?.[1] : undefined;
    if (!secret) throw new Refusal("UNAUTHENTICATED", "Send a token, as `Authorization: Bearer TOKEN`.");

    // Comparing hashes tells a timing attack nothing about the token.
    const hash = hashOf(secret);
    return hash === adminHash ? adminCaller(app) : ofToken(app, await app.prisma.token.findUnique({ where: { hash } }));
  };
}

export function adminCaller(app: App): Caller {
  const caller = systemCaller(app, DEFAULT_WORKSPACE_ID, "admin");
  return { ...caller, authorId: BUILT_IN_AUTHORS.admin, role: "ADMIN", isAdmin: true };
}

export function memberCaller(app: App, { id, workspaceId, name, role }: Member): Caller {
  return { ...systemCaller(app, workspaceId, name), authorId: id, role, scopes: scopesOf(role) };
}

export async function sessionCaller(app: App, { secret, workspaceId }: SessionKey): Promise<Caller> {
  const where = { hash: hashOf(secret), member: { workspaceId } };
  return ofSession(app, await app.prisma.session.findFirst({ where, include: { member: true } }));
}

/** For a connection that outlives the request that opened it. */
export async function requireUnchangedAccess({ app, db, credential, role }: Caller): Promise<void> {
  if (!credential) return;
  const where = { id: credential.id };
  const today =
    credential.kind === "token"
      ? ofToken(app, await db.token.findUnique({ where }))
      : ofSession(app, await db.session.findUnique({ where, include: { member: true } }));
  if (today.role !== role) throw new Refusal("FORBIDDEN", "Your role has changed. Subscribe again.");
}

function ofToken(app: App, token: Token | null): Caller {
  if (!token || token.revokedAt) throw new Refusal("UNAUTHENTICATED", "This token is unknown or has been revoked.");
  const { id, workspaceId, name, role, expiresAt } = token;
  if (tokenStatus(token, app.now()) === "EXPIRED") {
    throw new Refusal("UNAUTHENTICATED", `The token "${name}" expired at ${expiresAt?.toISOString()}. Make a new one.`);
  }
  const scopes = role ? scopesOf(role) : token.scopes;
  const credential = { kind: "token", id, expiresAt } as const;
  return { ...systemCaller(app, workspaceId, name), authorId: id, role, scopes, credential };
}

function ofSession(app: App, session: (Session & { member: Member }) | null): Caller {
  if (!session || session.expiresAt <= app.now() || session.member.removedAt) {
    throw new Refusal("UNAUTHENTICATED", "This session has ended. Sign in again.");
  }
  const { id, expiresAt, member } = session;
  return { ...memberCaller(app, member), credential: { kind: "session", id, expiresAt } };
}
