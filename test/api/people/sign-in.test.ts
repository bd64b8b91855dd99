import { describe, expect, it, onTestFinished } from "vitest";
import { type Api, apiAt } from "../../support/api.ts";
import { create } from "../../support/arrange.ts";
import { sql } from "../../support/database.ts";
import { invite, joined, PASSWORD, postAuth } from "../../support/people.ts";
import { serverForFile, startServer } from "../../support/server.ts";

const server = await serverForFile({}, { worker: false });
const { url } = server;

const VIEWER = "{ viewer { id name email role workspace { id } workspaces { id } } }";
const viewerOf = async (api: Api) => (await api.graphql(VIEWER)).viewer;
const statusOf = async (api: Api) => (await api.rest("POST", "/graphql", { query: VIEWER })).status;
const signIn = (email: string, password = PASSWORD) => postAuth(url, "sign-in", { email, password });
const onMember = (api: Api, name: string, id: string, input = "") =>
  api.attempt(`mutation { ${name}(id: "${id}" ${input}) { role status } }`);

describe("an invitation", () => {
  it("lets one person in, once, and nothing that signs them in is stored as it is", async () => {
    const admin = await server.workspace();
    const { id, invitation } = await invite(admin, " Ana@Example.com ", "REVIEWER");
    const join = (password: string) => postAuth(url, "join", { invitation, name: "Ana", password });
    expect((await postAuth(url, "invitation", { invitation })).body).toMatchObject({ email: "ana@example.com" });
    expect((await join("short")).body.detail).toBe("password: Must have at least 12 characters.");

    const replies = await Promise.all([join(PASSWORD), join(PASSWORD)]);

    expect(replies.map(({ status }) => status).sort()).toEqual([200, 404]);
    const { session, headers } = await signIn("ANA@example.com");
    expect(headers.get("set-cookie")).toMatch(/; HttpOnly; SameSite=Lax$/);
    expect(await viewerOf(session)).toMatchObject({ id, name: "Ana", email: "ana@example.com", role: "REVIEWER" });
    const stored = JSON.stringify(await sql(server.app.databaseUrl, "select * from members, sessions"));
    expect(stored).not.toMatch(new RegExp(`${PASSWORD}|prs_|pri_`));
  });

  it("resets the password of someone who has an account, who stays the same author", async () => {
    const admin = await server.workspace();
    const sam = await joined(admin, "EDITOR");
    const replaced = await invite(admin, sam.email, "EDITOR");
    const { invitation } = await invite(admin, sam.email, "EDITOR");
    expect((await postAuth(url, "invitation", { invitation: replaced.invitation })).status).toBe(404);

    const { session } = await postAuth(url, "join", { invitation, name: "Sam", password: "quite another password" });

    expect((await viewerOf(session)).id).toBe(sam.id);
    expect([await statusOf(sam), (await signIn(sam.email)).status]).toEqual([401, 401]);
  });

  it("runs out after 7 days, and a session after 14", async () => {
    const admin = await server.workspace();
    const sam = await joined(admin, "VIEWER");
    const { invitation } = await invite(admin, "late@example.com", "VIEWER");

    server.travel({ days: 7 });
    expect((await postAuth(url, "invitation", { invitation })).body.detail).toMatch(/has expired/);
    const { members } = await admin.graphql("{ members { nodes { status sessionCount } } }");
    expect(members.nodes).toEqual([
      { status: "ACTIVE", sessionCount: 1 },
      { status: "EXPIRED", sessionCount: 0 },
    ]);
    server.travel({ days: 7 });
    expect(await statusOf(sam)).toBe(401);
  });
});

describe("nobody can grant more than they hold", () => {
  it("by inviting, by changing a role, or by taking over or removing an account that has more", async () => {
    const admin = await server.workspace();
    const lead = await admin.withScopes(["token:write", "review:write"]);
    const boss = await invite(admin, "boss@example.com", "ADMIN");
    const reviewer = await invite(lead, "new@example.com", "REVIEWER");

    await expect(invite(lead, "other@example.com", "VIEWER")).rejects.toThrow(/lacks the scope/);
    await expect(invite(lead, "boss@example.com", "REVIEWER")).rejects.toThrow(/lacks the scope/);
    for (const { errors } of [
      await onMember(lead, "updateMember", reviewer.id, "input: { role: EDITOR }"),
      await onMember(lead, "updateMember", boss.id, "input: { role: REVIEWER }"),
      await onMember(lead, "removeMember", boss.id),
      await lead.attempt('mutation { createToken(input: { name: "More", role: EDITOR }) { secret } }'),
    ]) {
      expect(errors[0].extensions.code).toBe("FORBIDDEN");
    }
  });

  it("or for longer", async () => {
    const CREATE = "mutation ($input: CreateTokenInput!) { createToken(input: $input) { secret token { expiresAt } } }";
    const inDays = (days: number) => new Date(server.app.now().getTime() + days * 86_400_000).toISOString();
    const input = { name: "For a day", role: "ADMIN", expiresAt: inDays(1) };
    const brief = apiAt(url, (await (await server.workspace()).graphql(CREATE, { input })).createToken.secret);

    const { createToken } = await brief.graphql(CREATE, { input: { name: "Heir", role: "VIEWER" } });
    expect(createToken.token.expiresAt).toBe(input.expiresAt);
    for (const expiresAt of [inDays(2), inDays(-1)]) {
      expect(await brief.refusal(CREATE, { input: { ...input, expiresAt } })).toMatchObject({ field: "expiresAt" });
    }
    await expect(invite(brief, "a@example.com", "VIEWER")).rejects.toThrow(/A token that expires cannot invite/);

    server.travel({ days: 1 });
    expect((await brief.refusal(VIEWER)).message).toMatch(/^The token "For a day" expired at/);
  });
});

describe("a session", () => {
  it("works only from this server's own pages, over HTTP and WebSockets", async () => {
    const sam = await joined(await server.workspace(), "VIEWER");
    const { cookie } = sam.credentials;
    expect((await sam.subscribe(VIEWER).next()).value.data.viewer.id).toBe(sam.id);

    for (const origin of ["http://elsewhere.test", "http://127.0.0.1:1", "null"]) {
      const other = apiAt(url, "", { cookie, origin });
      expect(await statusOf(other)).toBe(403);
      await expect(other.subscribe(VIEWER).next()).rejects.toMatchObject({ code: 4403 });
      for (const route of ["sign-in", "sign-out"])
        expect((await other.rest("POST", `/auth/${route}`, {})).status).toBe(403);
    }
    const followedLink = await apiAt(url, "", { cookie }).rest("GET", "/graphql?query={viewer{id}}");
    const fetched = await apiAt(url, "", { cookie, "x-proofrun-console": "1" }).rest(
      "GET",
      "/graphql?query={viewer{id}}",
    );
    expect([followedLink.status, fetched.status]).toEqual([401, 200]);
  });

  it("behind HTTPS has a cookie that is sent over nothing else, and goes by the public address", async () => {
    const origin = "https://proofrun.example.com";
    const proxied = await startServer({ ...server.settings, PROOFRUN_PUBLIC_URL: origin }, { worker: false });
    onTestFinished(proxied.stop);
    const { email } = await joined(await server.workspace(), "VIEWER");
    const from = (origin: string) =>
      apiAt(proxied.url, "", { origin }).rest("POST", "/auth/sign-in", { email, password: PASSWORD });

    expect((await from(origin)).headers.get("set-cookie")).toMatch(/^__Host-proofrun_session=.*; Secure/);
    expect((await from(proxied.url)).status).toBe(403);
  });

  it.each([
    ["signOutMember", "", /session has ended/],
    ["removeMember", "", /session has ended/],
    ["updateMember", "input: { role: REVIEWER }", /role has changed/],
  ])("loses its access and its subscriptions at once on %s", async (mutation, input, reason) => {
    const admin = await server.workspace();
    const sam = await joined(admin, "VIEWER");
    const id = await create(admin, "Agent", { name: "Agent", http: { url } });
    const events = sam.subscribe(`subscription { targetUpdated(id: "${id}") { name } }`);
    await events.next();

    await onMember(admin, mutation, sam.id, input);

    expect(JSON.stringify(await events.next().catch((errors) => errors))).toMatch(reason);
    expect((await sam.refusal("{ targets { nodes { id } } }")).code).toMatch(/UNAUTHENTICATED|FORBIDDEN/);
    expect((await signIn(sam.email)).status).toBe(mutation === "removeMember" ? 401 : 200);
  });

  it("ends on signing out, here or everywhere, and elsewhere on a change of password", async () => {
    const sam = await joined(await server.workspace(), "VIEWER");
    const post = (api: Api, route: string, body: object) => postAuth(url, route, body, api.credentials.cookie);
    const [phone, tablet] = (await Promise.all([signIn(sam.email), signIn(sam.email)])).map(({ session }) => session);

    await post(phone, "sign-out", {});
    expect(await Promise.all([sam, phone, tablet].map(statusOf))).toEqual([200, 401, 200]);

    const password = "quite another password";
    expect((await post(sam, "password", { currentPassword: "a guess", password })).status).toBe(422);
    await post(sam, "password", { currentPassword: PASSWORD, password });
    expect(await Promise.all([sam, tablet].map(statusOf))).toEqual([200, 401]);

    await post((await signIn(sam.email, password)).session, "sign-out", { everywhere: true });
    expect(await statusOf(sam)).toBe(401);
  });

  it("opens only the workspaces whose password was given", async () => {
    const [first, second, third] = [await server.workspace(), await server.workspace(), await server.workspace()];
    const { email } = await joined(first, "ADMIN");
    await joined(second, "VIEWER", "Sam", email);
    const { invitation } = await invite(third, email, "ADMIN");
    const impostor = (await postAuth(url, "join", { invitation, name: "Not Sam", password: "their own password" }))
      .session;

    const { session } = await signIn(email);
    const { workspaces } = await viewerOf(session);
    const moveTo = (api: Api, { id }) => postAuth(url, "workspace", { workspaceId: id }, api.credentials.cookie);

    expect(workspaces).toHaveLength(2);
    expect(await viewerOf((await moveTo(session, workspaces[1])).session)).toMatchObject({ role: "VIEWER" });
    expect((await moveTo(impostor, workspaces[0])).status).toBe(403);
    const edited = impostor.credentials.cookie.replace(/\..*/, `.${workspaces[0].id}`);
    expect(await statusOf(apiAt(url, "", { origin: url, cookie: edited }))).toBe(401);
  });
});

it.each([false, true])("removing a person ends their links, and their tokens unless kept (%s)", async (keepTokens) => {
  const admin = await server.workspace();
  const sam = await joined(admin, "ADMIN");
  const made = await sam.withScopes(["token:write"]);
  const tokens = [made, await made.withScopes(["token:read"]), await admin.withScopes(["run:read"])];
  const links = [await invite(sam, "alias@example.com", "ADMIN"), await invite(admin, "kim@example.com", "VIEWER")];

  await onMember(admin, "removeMember", sam.id, `keepTokens: ${keepTokens}`);

  expect(await Promise.all(tokens.map(statusOf))).toEqual(keepTokens ? [200, 200, 200] : [401, 401, 200]);
  const join = ({ invitation }) => postAuth(url, "join", { invitation, name: "Kim", password: PASSWORD });
  expect((await Promise.all(links.map(join))).map(({ status }) => status)).toEqual([404, 200]);
});

it("an admin cannot demote or remove themselves", async () => {
  const sam = await joined(await server.workspace(), "ADMIN");
  expect((await onMember(sam, "removeMember", sam.id)).errors[0].extensions.code).toBe("CONFLICT");
  expect((await onMember(sam, "updateMember", sam.id, "input: { role: VIEWER }")).errors[0].extensions.code).toBe(
    "CONFLICT",
  );
});

it("wrong passwords are limited, even when sent together, and tell nothing of who has an account", async () => {
  const { email } = await joined(await server.workspace(), "VIEWER");
  const stranger = await signIn("nobody@example.com", "a guess");

  const guesses = await Promise.all(Array.from({ length: 12 }, () => signIn(email, "a guess")));

  expect(guesses.filter(({ text }) => text === stranger.text)).toHaveLength(10);
  const { status, body, headers } = await signIn(email);
  expect([status, body.detail]).toEqual([429, expect.stringMatching(/too many wrong passwords.*15 minutes/)]);
  expect(Number(headers.get("retry-after"))).toBeGreaterThan(600);
});

it.each(["sign-in", "invitation", "join", "password", "workspace"])("/auth/%s refuses bad input", async (route) => {
  for (const body of ["{", "null", { email: "a\0@b.c", invitation: "\0" }, { password: "x".repeat(20_000) }]) {
    expect([400, 401, 413, 422]).toContain((await postAuth(url, route, body)).status);
  }
});
