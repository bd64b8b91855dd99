import { z } from "zod";
import { Refusal } from "../../../platform/core/errors.ts";
import { name, parse } from "../../../platform/core/input.ts";
import type { Db, Member, Workspace } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import type { App } from "../../app.ts";
import { audit, changesBetween } from "../audit.ts";
import { memberCaller, type SessionKey } from "../authenticate.ts";
import { type Caller, requireScope, withExclusiveLock } from "../caller.ts";
import { roleInput } from "../roles.ts";
import { hashOf, newSecret } from "../secrets.ts";
import { accessEndsAt } from "../tokens.ts";
import { auditedAs, email, NO_CREDENTIALS, requireRole, requireSomeoneElse } from "./members.ts";
import { hashPassword, newPassword } from "./passwords.ts";
import { endSessions, openSession } from "./sessions.ts";

const INVITATION_DAYS = 7;

const inviteInput = z.strictObject({ email, role: roleInput });
const linkInput = z.strictObject({ invitation: z.string() });
const joinInput = linkInput.extend({ name, password: newPassword });

/** A link for one person, which is shown this once. */
export interface Invitation {
  member: Member;
  /** From the server's root. The secret is in the fragment, which browsers send to no server. */
  path: string;
  expiresAt: Date;
}

/** For someone who already has an account, the link lets them choose a new password. It replaces any earlier link. */
export async function inviteMember(caller: Caller, input: unknown): Promise<Invitation> {
  requireScope(caller, "token:write");
  const { email, role } = parse(inviteInput, input);
  requireRole(caller, role);
  if (accessEndsAt(caller)) {
    throw new Refusal("FORBIDDEN", "A token that expires cannot invite anyone, since their access would outlast it.");
  }
  return withExclusiveLock(caller, async (caller) => {
    const { db, app, workspaceId } = caller;
    const where = { email_workspaceId: { email, workspaceId } };
    const known = await db.member.findUnique({ where });
    if (known) requireRole(caller, known.role);
    if (known && known.role !== role) requireSomeoneElse(caller, known);

    const secret = newSecret("pri");
    const expiresAt = new Date(app.now().getTime() + INVITATION_DAYS * 86_400_000);
    const invited = { role, invitationHash: hashOf(secret), invitationExpiresAt: expiresAt };
    const member = await db.member.upsert({
      where,
      create: { workspaceId, email, name: email, createdAt: app.now(), ...invited },
      update: { ...invited, ...(known?.removedAt && { removedAt: null, signedInAt: null, identity: null }) },
    });
    await audit(caller, "member.invited", auditedAs(member), changesBetween(known ?? {}, { role }));
    await announce(db, [`author:${member.id}`]);
    return { member, path: `/join#invitation=${secret}`, expiresAt };
  });
}

/** Whom a link is for, to show to whoever opened it. */
export function readInvitation(app: App, input: unknown): Promise<Member & { workspace: Workspace }> {
  return invitedBy(app, app.prisma, parse(linkInput, input).invitation);
}

export async function joinWithPassword(app: App, input: unknown): Promise<SessionKey> {
  const { invitation, name, password } = parse(joinInput, input);
  await invitedBy(app, app.prisma, invitation);
  const member = await acceptInvitation(app, invitation, { name, passwordHash: await hashPassword(password) });
  return openSession(app, app.prisma, [member]);
}

/** Uses a link up. What it sets becomes the account's only way in, and every browser is signed out. */
export async function acceptInvitation(
  app: App,
  invitation: string,
  account: { name: string; passwordHash: string } | { name: string; identity: string },
): Promise<Member> {
  return withExclusiveLock(memberCaller(app, await invitedBy(app, app.prisma, invitation)), async (caller) => {
    const { db } = caller;
    const { id, workspaceId } = await invitedBy(app, db, invitation);
    const { identity } = { identity: null, ...account };
    const other = identity && (await db.member.findFirst({ where: { workspaceId, identity, id: { not: id } } }));
    if (other) throw new Refusal("CONFLICT", `That sign-in already belongs to the account of ${other.email}.`);

    const member = await db.member.update({ where: { id }, data: { ...NO_CREDENTIALS, identity, ...account } });
    await endSessions(db, { memberId: id });
    await audit({ ...caller, author: member.name }, "member.joined", auditedAs(member));
    return member;
  });
}

async function invitedBy(app: App, db: Db, invitation: string): Promise<Member & { workspace: Workspace }> {
  const where = { invitationHash: hashOf(invitation), invitationExpiresAt: { gt: app.now() } };
  const member = await db.member.findFirst({ where, include: { workspace: true } });
  if (member) return member;
  throw new Refusal("NOT_FOUND", "This link has been used, has expired or was replaced. Ask an admin for a new one.");
}
