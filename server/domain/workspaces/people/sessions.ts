import { z } from "zod";
import { Refusal } from "../../../platform/core/errors.ts";
import { parse } from "../../../platform/core/input.ts";
import type { Db, Member, Prisma, Workspace } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import type { App } from "../../app.ts";
import { type SessionKey, sessionCaller } from "../authenticate.ts";
import type { Caller } from "../caller.ts";
import { hashOf, newSecret } from "../secrets.ts";

export const SESSION_DAYS = 14;

const signOutInput = z.strictObject({ everywhere: z.boolean().optional() });
const workspaceInput = z.strictObject({ workspaceId: z.uuid() });

/** Signs a browser in to each of the accounts that its user has proved to be theirs. The first is the one in use. */
export async function openSession(app: App, db: Db, members: [Member, ...Member[]]): Promise<SessionKey> {
  const secret = newSecret("prs");
  const createdAt = app.now();
  const expiresAt = new Date(createdAt.getTime() + SESSION_DAYS * 86_400_000);
  const ids = members.map(({ id }) => id);
  await db.session.deleteMany({ where: { memberId: { in: ids }, expiresAt: { lte: createdAt } } });
  await db.session.createMany({
    data: ids.map((memberId) => ({ memberId, hash: hashOf(secret), createdAt, expiresAt })),
  });
  await db.member.updateMany({ where: { id: { in: ids } }, data: { signedInAt: createdAt } });
  return { secret, workspaceId: members[0].workspaceId };
}

/** Takes effect at once, on open subscriptions too. */
export async function endSessions(db: Db, where: Prisma.SessionWhereInput): Promise<void> {
  const ended = await db.session.findMany({ where, distinct: "memberId" });
  await db.session.deleteMany({ where });
  await announce(
    db,
    ended.map(({ memberId }) => `author:${memberId}` as const),
  );
}

/** Ends this browser's session, or with `everywhere` those of all the person's browsers. */
export async function signOut({ prisma, now }: App, { secret }: SessionKey, input: unknown): Promise<void> {
  const { everywhere } = parse(signOutInput, input);
  const own = { hash: hashOf(secret), expiresAt: { gt: now() } };
  await endSessions(prisma, everywhere ? { member: { sessions: { some: own } } } : own);
}

/** The workspaces that the caller can move between without signing in again. */
export async function openWorkspaces({ db, credential, workspaceId }: Caller): Promise<Workspace[]> {
  const session = credential?.kind === "session" && (await db.session.findUnique({ where: { id: credential.id } }));
  const where = session ? { members: { some: { sessions: { some: { hash: session.hash } } } } } : { id: workspaceId };
  return db.workspace.findMany({ where, orderBy: { id: "asc" } });
}

export async function switchWorkspace(app: App, key: SessionKey, input: unknown): Promise<SessionKey> {
  const { workspaceId } = parse(workspaceInput, input);
  const open = await openWorkspaces(await sessionCaller(app, key));
  if (open.some(({ id }) => id === workspaceId)) return { ...key, workspaceId };
  throw new Refusal("FORBIDDEN", "You are not signed in to that workspace.");
}

/** How many browsers each member is signed in on. The members must be the caller's. */
export async function sessionCounts({ db, app }: Caller, members: readonly Member[]): Promise<number[]> {
  const where = { memberId: { in: members.map(({ id }) => id) }, expiresAt: { gt: app.now() } };
  const groups = await db.session.groupBy({ by: "memberId", where, _count: true });
  return members.map(({ id }) => groups.find(({ memberId }) => memberId === id)?._count ?? 0);
}
