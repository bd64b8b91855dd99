import { Refusal } from "../../platform/core/errors.ts";
import type { App } from "../app.ts";
import { type Caller, systemCaller } from "./caller.ts";
import { hashOf } from "./tokens.ts";
import { DEFAULT_WORKSPACE_ID } from "./workspaces.ts";

/** Turns the value of an `Authorization` header into a caller, or refuses it. */
export type Authenticate = (authorization: unknown) => Promise<Caller>;

export function authenticator(app: App, adminToken: string): Authenticate {
  const adminHash = hashOf(adminToken);
  return async (authorization) => {
    const secret = typeof authorization === "string" ? /^Bearer +(\S+) *$/i.exec(authorization)?.[1] : undefined;
    if (!secret) throw new Refusal("UNAUTHENTICATED", "Send a token, as `Authorization: Bearer TOKEN`.");

    // Comparing hashes tells a timing attack nothing about the token.
    const hash = hashOf(secret);
    if (hash === adminHash) return adminCaller(app);
    const token = await app.prisma.token.findUnique({ where: { hash } });
    if (!token || token.revokedAt) throw invalidToken();
    return { ...systemCaller(app, token.workspaceId, token.name), scopes: token.scopes, tokenId: token.id };
  };
}

export function adminCaller(app: App): Caller {
  return { ...systemCaller(app, DEFAULT_WORKSPACE_ID, "admin"), isAdmin: true };
}

/** For a connection that outlives the request that opened it. */
export async function requireUnrevoked({ db, tokenId }: Caller): Promise<void> {
  if (tokenId && !(await db.token.count({ where: { id: tokenId, revokedAt: null } }))) throw invalidToken();
}

function invalidToken(): Refusal {
  return new Refusal("UNAUTHENTICATED", "This token is unknown or has been revoked.");
}
