import { Refusal } from "../../platform/core/errors.ts";
import type { Db, Role } from "../../platform/db/client.ts";
import type { App } from "../app.ts";
import { grants, SCOPES, type Scope } from "./scopes.ts";

/** Who did something. The id tells authors apart, since names can repeat and change. */
export interface Authorship {
  /** A token's or a member's id, or one of `BUILT_IN_AUTHORS`. */
  authorId: string;
  /** The name to show. */
  author: string;
}

/** The authors that have no row: the admin token is a setting, and the server acts by itself. */
export const BUILT_IN_AUTHORS = {
  admin: "00000000-0000-7000-8000-000000000001",
  server: "00000000-0000-7000-8000-000000000002",
} as const;

/**
 * Who is asking. Every function that an adapter calls takes one first, checks its scope, and sees only its workspace.
 * Functions named `find…` skip the scope check: they are for one concept to look up another.
 */
export interface Caller extends Authorship {
  app: App;
  /** The transaction in progress, if there is one. */
  db: Db;
  workspaceId: string;
  scopes: readonly string[];
  /** Where the scopes come from, unless they were chosen one by one. */
  role: Role | null;
  /** What the caller was let in by. Null for the built-in authors. */
  credential: { kind: "token" | "session"; id: string; expiresAt: Date | null } | null;
  isAdmin: boolean;
}

/** The columns that say who made a row. */
export function authorship({ authorId, author }: Authorship): Authorship {
  return { authorId, author };
}

export function requireScope(caller: Caller, ...needed: Scope[]): void {
  const missing = needed.find((scope) => !grants(caller.scopes, scope));
  if (!missing) return;
  const holder = caller.credential?.kind === "session" ? `Your role, ${caller.role?.toLowerCase()},` : "This token";
  throw new Refusal("FORBIDDEN", `${holder} lacks the scope ${missing}.`);
}

/** The server acting by itself in a workspace, as the scheduler does. */
export function systemCaller(app: App, workspaceId: string, author: string): Caller {
  const access = { scopes: SCOPES, role: null, credential: null, isAdmin: false };
  return { app, db: app.prisma, workspaceId, authorId: BUILT_IN_AUTHORS.server, author, ...access };
}

/** A caller in a transaction during which nobody else changes the workspace's models, targets, cases and suites. */
export interface LockedCaller extends Caller {
  lock: "shared" | "exclusive";
}

/** A locked caller that may make such changes itself. */
export interface ExclusiveCaller extends LockedCaller {
  lock: "exclusive";
}

/** For edits. What `work` checks (that nothing uses a model, that a team has no cycle) still holds when it commits. */
export function withExclusiveLock<T>(caller: Caller, work: (caller: ExclusiveCaller) => Promise<T>): Promise<T> {
  return lockingTransaction(caller, async (inner) => {
    await inner.db.$executeRaw`select pg_advisory_xact_lock(hashtextextended(${caller.workspaceId}, 0))`;
    return work({ ...inner, lock: "exclusive" });
  });
}

/** For reading several things as they were at one moment. Two holders that each went on to edit would deadlock. */
export function withSharedLock<T>(caller: Caller, work: (caller: LockedCaller) => Promise<T>): Promise<T> {
  return lockingTransaction(caller, async (inner) => {
    await inner.db.$executeRaw`select pg_advisory_xact_lock_shared(hashtextextended(${caller.workspaceId}, 0))`;
    return work({ ...inner, lock: "shared" });
  });
}

/** The connections of one process that may hold a workspace's lock or wait for it. */
const CONNECTIONS_PER_LOCK = 2;

/** A transaction that will take the workspace's lock. However many wait, they cannot drain the pool of the others. */
export function lockingTransaction<T>(caller: Caller, work: (caller: Caller) => Promise<T>): Promise<T> {
  const { app, db, workspaceId: id } = caller;
  if (db !== app.prisma) return work(caller);
  return app.lockSlots({ id, concurrency: CONNECTIONS_PER_LOCK }, null, () => transaction(caller, work));
}

/** Joins the caller's transaction, or else begins one. */
export function transaction<T>(caller: Caller, work: (caller: Caller) => Promise<T>): Promise<T> {
  const { prisma, cutOff } = caller.app;
  if (caller.db !== prisma) return work(caller);
  return prisma.$transaction(async (db) => {
    const result = await work({ ...caller, db });
    // A client that is told that its request failed must not find it done.
    if (cutOff.signal.aborted)
      throw new Refusal("UNAVAILABLE", "The server is stopping, and changed nothing. Try again.");
    return result;
  });
}
