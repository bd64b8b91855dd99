import { Refusal } from "../../../platform/core/errors.ts";
import { check, name as nameInput } from "../../../platform/core/input.ts";
import type { Member } from "../../../platform/db/client.ts";
import type { App } from "../../app.ts";
import { audit, changesBetween } from "../audit.ts";
import { memberCaller, type SessionKey } from "../authenticate.ts";
import { systemCaller, withExclusiveLock } from "../caller.ts";
import { DEFAULT_WORKSPACE_ID } from "../workspaces.ts";
import { acceptInvitation } from "./invitations.ts";
import { auditedAs, email as emailInput } from "./members.ts";
import { openSession } from "./sessions.ts";

/** What an OpenID provider says of the person who signed in there. */
export interface Claims {
  iss: string;
  sub: string;
  name?: unknown;
  email?: unknown;
  email_verified?: unknown;
}

interface Person {
  identity: string;
  name: string | null;
  email: string | null;
  /** At many providers anyone can type any address, so one that is not verified never leads to an account. */
  isVerified: boolean;
}

/** Opens the accounts that are this person's, after giving them any that their link or their address entitles them to. */
export async function signInWithProvider(app: App, claims: Claims, invitation?: string): Promise<SessionKey> {
  const person = personOf(claims);
  const { identity } = person;
  const invited = invitation && (await joinByLink(app, person, invitation));
  await linkByEmail(app, person);
  await joinUninvited(app, person);

  const accounts = await app.prisma.member.findMany({ where: { identity, removedAt: null }, orderBy: { id: "asc" } });
  const first = invited || accounts[0];
  if (!first) throw notLetIn(person);
  return openSession(app, app.prisma, [first, ...accounts.filter(({ id }) => id !== first.id)]);
}

function personOf({ iss, sub, name, email, email_verified }: Claims): Person {
  const [givenName, givenEmail] = [check(nameInput, name), check(emailInput, email)];
  return {
    identity: `${iss} ${sub}`,
    name: givenName.issues ? null : givenName.value,
    email: givenEmail.issues ? null : givenEmail.value,
    // Amazon Cognito sends this as text.
    isVerified: email_verified === true || email_verified === "true",
  };
}

function joinByLink(app: App, { identity, name, email }: Person, invitation: string): Promise<Member> {
  return acceptInvitation(app, invitation, { identity, name: name ?? email ?? "Unnamed" });
}

/** An account that has an identity keeps it, so whoever is given a leaver's address does not get their account. */
async function linkByEmail(app: App, { identity, name, email, isVerified }: Person): Promise<void> {
  if (!email || !isVerified) return;
  const unlinked = {
    email,
    identity: null,
    removedAt: null,
    OR: [{ signedInAt: { not: null } }, { invitationExpiresAt: { gt: app.now() } }],
    workspace: { members: { none: { identity } } },
  };
  for (const member of await app.prisma.member.findMany({ where: unlinked })) {
    await withExclusiveLock(memberCaller(app, member), async (caller) => {
      const author = member.signedInAt ? member.name : (name ?? email);
      const data = { identity, name: author, invitationHash: null, invitationExpiresAt: null };
      const { count } = await caller.db.member.updateMany({ where: { ...unlinked, id: member.id }, data });
      if (count > 0) await audit({ ...caller, author }, "member.joined", auditedAs(member));
    });
  }
}

/** With `PROOFRUN_OIDC_ROLE`, people of the listed domains join the default workspace by themselves, unless removed. */
async function joinUninvited(app: App, { identity, name, email, isVerified }: Person): Promise<void> {
  const { role, domains = [] } = app.settings.oidc ?? {};
  if (!role || !email || !isVerified || !domains.some((domain) => email.endsWith(`@${domain}`))) return;
  await withExclusiveLock(systemCaller(app, DEFAULT_WORKSPACE_ID, email), async ({ db, workspaceId }) => {
    if (await db.member.count({ where: { workspaceId, OR: [{ identity }, { email }] } })) return;
    const data = { workspaceId, identity, email, name: name ?? email, role, createdAt: app.now() };
    const member = await db.member.create({ data });
    await audit({ ...memberCaller(app, member), db }, "member.joined", auditedAs(member), changesBetween({}, { role }));
  });
}

function notLetIn({ email, isVerified }: Person): Refusal {
  const cause =
    email && isVerified
      ? `${email} has no access to this server.`
      : "Your provider did not confirm your email address, so it cannot be matched to an account.";
  return new Refusal("FORBIDDEN", `${cause} Ask an admin for an invitation link, and sign in from that.`);
}
