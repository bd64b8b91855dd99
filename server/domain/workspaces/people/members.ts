import { z } from "zod";
import { Refusal } from "../../../platform/core/errors.ts";
import { name, parse, patched } from "../../../platform/core/input.ts";
import { found, type Member, type Role } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { audit, changesBetween } from "../audit.ts";
import { type Caller, type ExclusiveCaller, requireScope, withExclusiveLock } from "../caller.ts";
import { roleInput, scopesOf } from "../roles.ts";
import { revokeTokensOf, withdrawLinksOf } from "./granted.ts";
import { endSessions } from "./sessions.ts";

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(z.regexes.unicodeEmail, "Must be an email address.");

/** A member with no way in. */
export const NO_CREDENTIALS = { passwordHash: null, invitationHash: null, invitationExpiresAt: null } as const;

const memberInput = z.strictObject({ name, role: roleInput });

export type MemberStatus = "INVITED" | "EXPIRED" | "ACTIVE" | "REMOVED";

export function memberStatus({ removedAt, signedInAt, invitationExpiresAt }: Member, now: Date): MemberStatus {
  if (removedAt) return "REMOVED";
  if (signedInAt) return "ACTIVE";
  return invitationExpiresAt && invitationExpiresAt > now ? "INVITED" : "EXPIRED";
}

/** Null when the caller is not a person. */
export function ownAccount({ db, authorId }: Caller): Promise<Member | null> {
  return db.member.findUnique({ where: { id: authorId } });
}

/** People are let in as tokens are, so the same scopes cover both. */
export async function listMembers(caller: Caller, page: Page): Promise<Member[]> {
  requireScope(caller, "token:read");
  return caller.db.member.findMany(paged({ workspaceId: caller.workspaceId, removedAt: null }, "oldestFirst", page));
}

/** Nobody can give a role, or touch the account of someone who has one, without holding all its scopes. */
export function requireRole(caller: Caller, role: Role): void {
  requireScope(caller, "token:write", ...scopesOf(role));
}

/** An admin who could demote or remove themselves could leave a workspace with nobody to run it. */
export function requireSomeoneElse(caller: Caller, member: Member): void {
  if (member.id !== caller.authorId) return;
  throw new Refusal("CONFLICT", "You cannot change your own role or remove yourself. Ask another admin.");
}

export function updateMember(caller: Caller, id: string, changes: object): Promise<Member> {
  return changeMember(caller, id, async (caller, member) => {
    const data = parse(memberInput, patched({ name: member.name, role: member.role }, changes));
    requireRole(caller, data.role);
    if (data.role !== member.role) requireSomeoneElse(caller, member);
    await audit(caller, "member.updated", auditedAs(member), changesBetween(member, data));
    await announce(caller.db, [`author:${member.id}`]);
    return caller.db.member.update({ where: { id }, data });
  });
}

/** Ends all of a person's sessions. They can sign in again. */
export function signOutMember(caller: Caller, id: string): Promise<Member> {
  return changeMember(caller, id, async (caller, member) => {
    await endSessions(caller.db, { memberId: member.id });
    await audit(caller, "member.signed_out", auditedAs(member));
    return member;
  });
}

/** Their identity is kept, so that a provider that lets everyone in does not let them in as someone new. */
export function removeMember(caller: Caller, id: string, { keepTokens = false } = {}): Promise<Member> {
  return changeMember(caller, id, async (caller, member) => {
    requireSomeoneElse(caller, member);
    await endSessions(caller.db, { memberId: member.id });
    const revoked = keepTokens ? [] : await revokeTokensOf(caller, member);
    await withdrawLinksOf(caller, [member.id, ...revoked]);
    await audit(caller, "member.removed", auditedAs(member));
    return caller.db.member.update({ where: { id }, data: { ...NO_CREDENTIALS, removedAt: caller.app.now() } });
  });
}

/** People choose their own names, so the log names them by their address. */
export function auditedAs({ id, email }: Member): { id: string; name: string } {
  return { id, name: email };
}

async function changeMember(
  caller: Caller,
  id: string,
  change: (caller: ExclusiveCaller, member: Member) => Promise<Member>,
): Promise<Member> {
  requireScope(caller, "token:write");
  return withExclusiveLock(caller, async (caller) => {
    const { db, workspaceId } = caller;
    const member = await found("member", id, () =>
      db.member.findFirst({ where: { id, workspaceId, removedAt: null } }),
    );
    requireRole(caller, member.role);
    return change(caller, member);
  });
}
