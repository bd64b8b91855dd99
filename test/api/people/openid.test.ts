import { afterAll, expect, it } from "vitest";
import { readSettings } from "../../../server/platform/core/settings.ts";
import { startOpenIdProvider } from "../../support/openid-provider.ts";
import { invite, postAuth, sessionIn } from "../../support/people.ts";
import { serverForFile } from "../../support/server.ts";

const provider = await startOpenIdProvider();
afterAll(provider.close);
const joining = { PROOFRUN_OIDC_DOMAINS: "acme.test", PROOFRUN_OIDC_ROLE: "reviewer" };
const server = await serverForFile({ ...provider.settings, ...joining }, { worker: false });
const { url, admin } = server;
provider.admit(url);

const person = (email: string, more = {}) => ({ sub: email, email, email_verified: true, name: "Kim", ...more });

/** Goes to the provider as a browser would, and stops at the address that it sends the browser back to. */
async function visitProvider(claims: { sub: string } | null, start = {}) {
  provider.signInAs(claims);
  const { body, session } = await postAuth(url, "oidc/start", start);
  let [next, cookie] = [body.url, ""];
  while (next.startsWith(provider.issuer)) {
    const { headers } = await fetch(next, { redirect: "manual", headers: { cookie } });
    cookie = `${sessionIn(url, headers).credentials.cookie}; ${cookie}`;
    next = new URL(headers.get("location") ?? "", next).href;
  }
  return { callback: next, cookie: session.credentials.cookie };
}

async function comeBack({ callback, cookie }: { callback: string; cookie: string }) {
  const { headers } = await fetch(callback, { redirect: "manual", headers: { cookie } });
  const session = sessionIn(url, headers);
  const viewer = (await session.attempt("{ viewer { id name email role } }")).data?.viewer;
  const { problem } = (await postAuth(url, "methods", {}, session.credentials.cookie)).body;
  return { viewer, problem, location: headers.get("location") };
}

const signIn = async (...args: Parameters<typeof visitProvider>) => comeBack(await visitProvider(...args));

it("someone of a listed domain joins with the set role, and is the same person after their address changes", async () => {
  const { viewer, location } = await signIn(person("kim@acme.test"), { returnTo: "/reviews?show=all" });

  expect(viewer).toMatchObject({ name: "Kim", email: "kim@acme.test", role: "REVIEWER" });
  expect(location).toBe(`${url}/reviews?show=all`);
  expect((await signIn(person("kim@acme.test", { email: "kim.lee@acme.test" }))).viewer.id).toBe(viewer.id);
  expect((await signIn(person("kim@acme.test", { sub: "a successor" }))).viewer).toBeUndefined();
});

it("someone who was removed does not get back in until invited again", async () => {
  const { viewer } = await signIn(person("leaver@acme.test"));
  await admin.graphql(`mutation { removeMember(id: "${viewer.id}") { id } }`);

  expect((await signIn(person("leaver@acme.test"))).problem).toMatch(/^leaver@acme.test has no access/);
  await invite(admin, "leaver@acme.test", "VIEWER");
  expect((await signIn(person("leaver@acme.test"))).viewer).toMatchObject({ id: viewer.id, role: "VIEWER" });
});

it("an address counts only if it is verified, and a link is proof enough without it", async () => {
  const { id, invitation } = await invite(await server.workspace(), "guest@partner.test", "EDITOR");
  const unverified = person("guest@partner.test", { email_verified: false });

  expect((await signIn(unverified)).problem).toMatch(/did not confirm your email address/);
  expect((await signIn(person("x@acme.test", { email_verified: false }))).viewer).toBeUndefined();
  expect((await signIn(person("x@notacme.test"))).viewer).toBeUndefined();
  expect((await signIn(unverified, { invitation })).viewer).toMatchObject({ id, role: "EDITOR" });
  expect((await signIn(unverified)).viewer.id).toBe(id);
});

it("the provider's answer works once, and only in the browser that asked for it", async () => {
  const [one, other] = [await visitProvider(person("a@acme.test")), await visitProvider(person("a@acme.test"))];

  expect((await comeBack({ ...one, cookie: "" })).problem).toMatch(/began in another browser/);
  expect((await comeBack({ ...one, cookie: other.cookie })).problem).toMatch(/"state"/);
  expect((await comeBack(one)).viewer.email).toBe("a@acme.test");
  expect(await comeBack(one)).toMatchObject({ viewer: undefined, problem: expect.stringMatching(/invalid_grant/) });
});

it("says when the person declined, and never sends a browser on to another site", async () => {
  expect(await signIn(null)).toMatchObject({ location: "/sign-in", problem: expect.stringMatching(/access_denied/) });
  for (const returnTo of ["//elsewhere.test", "https://elsewhere.test", "@elsewhere.test", "/\\elsewhere.test"]) {
    expect(new URL((await signIn(person("b@acme.test"), { returnTo })).location ?? "").origin).toBe(url);
  }
});

it("half of the settings stop the server from starting", () => {
  expect(() => readSettings({ PROOFRUN_OIDC_CLIENT_ID: "proofrun" })).toThrow(/Set both PROOFRUN_OIDC_ISSUER and/);
  expect(() => readSettings({ ...provider.settings, PROOFRUN_OIDC_ROLE: "admin" })).toThrow(/PROOFRUN_OIDC_DOMAINS/);
});
