import { type Api, apiAt } from "./api.ts";

export const PASSWORD = "a password for the tests";

const INVITE = "mutation ($input: InviteMemberInput!) { inviteMember(input: $input) { path member { id } } }";

export async function invite(admin: Api, email: string, role: string) {
  const { path, member } = (await admin.graphql(INVITE, { input: { email, role } })).inviteMember;
  return { id: member.id, path, invitation: path.split("=")[1] };
}

/** Posts to one of the sign-in routes as the console does. `session` is the APIs as the browser then sees them. */
export async function postAuth(url: string, route: string, body: unknown, cookie = "") {
  const reply = await apiAt(url, "", { origin: url, cookie }).rest("POST", `/auth/${route}`, body);
  return { ...reply, session: sessionIn(url, reply.headers) };
}

export function sessionIn(url: string, headers: Headers) {
  const cookie = headers.getSetCookie().map((header) => header.split(";")[0]);
  return apiAt(url, "", { origin: url, cookie: cookie.join("; ") });
}

/** Someone who was invited by link, chose a password and is signed in. */
export async function joined(admin: Api, role: string, name = "Sam", email = `${crypto.randomUUID()}@example.com`) {
  const { id, invitation } = await invite(admin, email, role);
  const { session } = await postAuth(admin.url, "join", { invitation, name, password: PASSWORD });
  return { ...session, id, email };
}
