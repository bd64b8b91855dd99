import { z } from "zod";
import { invalidField, Refusal } from "../../../platform/core/errors.ts";
import { parse } from "../../../platform/core/input.ts";
import type { App } from "../../app.ts";
import { audit } from "../audit.ts";
import type { SessionKey } from "../authenticate.ts";
import { type Caller, transaction } from "../caller.ts";
import { auditedAs, email } from "./members.ts";
import { hashPassword, isPassword, newPassword } from "./passwords.ts";
import { endSessions, openSession } from "./sessions.ts";

const givenPassword = z.string().min(1).max(1000);
const signInInput = z.strictObject({ email, password: givenPassword });
const changeInput = z.strictObject({ currentPassword: givenPassword, password: newPassword });

/** Counts a guess at an account's password, and refuses it if there have been too many. A right guess is not counted. */
export type LimitGuesses = <T>(account: string, guess: () => Promise<T>) => Promise<T>;

/** Until someone has a password, the sign-in page asks for none. */
export async function hasPasswords({ prisma }: App): Promise<boolean> {
  return (await prisma.member.count({ where: { passwordHash: { not: null } }, take: 1 })) > 0;
}

/** Opens every workspace in which this address has this password. */
export async function signInWithPassword(app: App, limit: LimitGuesses, input: unknown): Promise<SessionKey> {
  const { email, password } = parse(signInInput, input);
  return limit(email, async () => {
    const where = { email, passwordHash: { not: null } };
    const accounts = await app.prisma.member.findMany({ where, orderBy: { id: "asc" } });
    const hashes = accounts.length > 0 ? accounts.map(({ passwordHash }) => passwordHash) : [null];
    const fits = await Promise.all(hashes.map((hash) => isPassword(password, hash)));
    const proved = hashes.filter((_, index) => fits[index]);

    return app.prisma.$transaction(async (db) => {
      // Read again under a lock, or a password that was replaced while it was being checked would still get a session.
      await db.$executeRaw`select from members where email = ${email} order by id for no key update`;
      const unchanged = await db.member.findMany({ where, orderBy: { id: "asc" } });
      const [first, ...others] = unchanged.filter(({ passwordHash }) => proved.includes(passwordHash));
      if (!first) throw new Refusal("UNAUTHENTICATED", "That email address and password do not match an account.");
      return openSession(app, db, [first, ...others]);
    });
  });
}

/** Signs the person's other browsers out. */
export async function changePassword(caller: Caller, limit: LimitGuesses, input: unknown): Promise<void> {
  const { currentPassword, password } = parse(changeInput, input);
  const member = await caller.db.member.findUniqueOrThrow({ where: { id: caller.authorId } });
  await limit(member.email, async () => {
    if (await isPassword(currentPassword, member.passwordHash)) return;
    throw invalidField("currentPassword", "This is not your password.");
  });
  const passwordHash = await hashPassword(password);
  await transaction(caller, async (caller) => {
    const unchanged = { id: member.id, passwordHash: member.passwordHash };
    const { count } = await caller.db.member.updateMany({ where: unchanged, data: { passwordHash } });
    if (count === 0) throw new Refusal("CONFLICT", "Your account has just been changed. Sign in again.");
    await endSessions(caller.db, { memberId: member.id, id: { not: caller.credential?.id } });
    await audit(caller, "member.password_changed", auditedAs(member));
  });
}
