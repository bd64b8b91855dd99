import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import type { Api } from "../support/api.ts";
import { create } from "../support/arrange.ts";
import { startOpenIdProvider } from "../support/openid-provider.ts";
import { invite, joined, PASSWORD } from "../support/people.ts";
import { scriptedAgent } from "../support/scripted-runs.ts";
import { serverForFile } from "../support/server.ts";
import { chooseFromMenu, field, fill, openConsole, press, row, seriousFindings, shows } from "./browser.ts";

const provider = await startOpenIdProvider();
afterAll(provider.close);
const server = await serverForFile(provider.settings);
const { url } = server;
provider.admit(url);

async function runOfThree(api: Api) {
  return (await scriptedAgent(api, [..."abc"])).run({ a: "P", b: "F", c: "F" });
}

/** Labels the whole of the only queue, and checks that there is nothing else to do. */
async function labelEverything(page: Page, key: string) {
  const main = page.getByRole("main");
  await press(page, "Start");
  await shows(main, "Is this a good answer?");
  expect(await main.innerText()).not.toMatch(/[Pp]assed|[Ff]ailed|Contains/);
  expect(await seriousFindings(page)).toEqual([]);
  for (const done of [1, 2, 3]) {
    await page.getByRole("button", { name: "Pass", disabled: false }).waitFor();
    await page.keyboard.press(key);
    await shows(main, `You have reviewed ${done} of 3`);
    await shows(page.getByRole("status"), /the previous answer. Proofrun (passed|failed) it/);
  }
  await shows(main, "You have reviewed everything here");
  expect(await page.getByRole("navigation").getByRole("link").allInnerTexts()).toEqual(["Reviews"]);
  await page.goto("/runs");
  await shows(page.getByRole("alert"), /^You do not have access.*Your role, reviewer, lacks the scope run:read\.$/s);
}

test("a reviewer invited by link and one who signs in by OpenID Connect label results, and do nothing else", async () => {
  const api = await server.workspace();
  await runOfThree(api);
  const admin = await openConsole(api, "/reviews");
  await press(admin, "New queue");
  await fill(admin, { Name: "Refunds", Instructions: "Fail any promise of money." });
  await field(admin, "Draw from").click();
  await admin.getByRole("option").click();
  await press(admin, "Draw the sample");
  await shows(row(admin, "Refunds"), "0 of 3");
  await admin.goto("/settings/people");
  await press(admin, "Invite");
  await fill(admin, { Email: "ana@example.com" });
  await press(admin, "Make link");
  const link = await admin.getByRole("alert").locator("code").innerText();

  const ana = await openConsole({ url }, link);
  expect(await seriousFindings(ana)).toEqual([]);
  await fill(ana, { "Your name": "Ana", Password: PASSWORD });
  await press(ana, "Join");
  await labelEverything(ana, "p");
  await ana.goto(link);
  await shows(ana.getByRole("alert"), "This link has been used");

  provider.signInAs({ sub: "kim", name: "Kim", email: "kim@example.com", email_verified: true });
  const kim = await openConsole({ url, provider: provider.issuer });
  await press(kim, "Continue with Acme ID");
  await shows(kim.getByRole("alert"), "kim@example.com has no access");
  await invite(api, "kim@example.com", "REVIEWER");
  await press(kim, "Continue with Acme ID");
  await labelEverything(kim, "f");

  await admin.goto("/reviews");
  await press(admin, "Progress");
  await shows(
    admin.getByRole("group", { name: "Progress" }),
    /(?=.*Ana\s+3 of 3)(?=.*Kim\s+3 of 3).*50% of the 6 blind labels/s,
  );
  await admin.goto("/settings/people");
  await chooseFromMenu(admin, "Kim", "Sign out everywhere");
  await shows(row(admin, "Kim"), /\s0\s*$/);
  await kim.goto("/");
  await shows(kim.locator("h1"), "Sign in");
  await admin.goto("/settings/audit");
  await shows(row(admin, "Member signed out"), "kim@example.com");
  expect(await seriousFindings(admin)).toEqual([]);
});

test("a review key acts once, on the result in view, and can be undone", async () => {
  const api = await server.workspace();
  const run = await runOfThree(api);
  await create(await api.withScopes(["review:write", "run:read"]), "Review", {
    caseRunId: run.caseRuns[2].id,
    passed: false,
  });
  const page = await openConsole(api, `/runs/${run.id}/review`);
  const [main, current] = [page.getByRole("main"), page.getByRole("heading", { level: 2 }).first()];
  const ready = () => page.getByRole("button", { name: "Pass", disabled: false }).waitFor();
  const stored = async () => (await api.graphql("{ reviews { nodes { id } } }")).reviews.nodes.length - 1;
  await shows(main, "You have reviewed 0 of 3");

  await field(page, "Outcome").click();
  for (const key of ["f", "p", "Escape"]) await page.keyboard.press(key);

  let finishLoading = () => {};
  const loading = new Promise<void>((resolve) => {
    finishLoading = resolve;
  });
  await page.route("/graphql", (route) => loading.then(() => route.continue()));
  for (const key of ["j", "f", "j"]) await page.keyboard.press(key);
  finishLoading();
  await shows(current, "Case b");
  await ready();
  expect(await stored()).toBe(0);

  await page.keyboard.down("p");
  await shows(current, "Case c");
  await ready();
  // With the key still down, this is an auto-repeat.
  await page.keyboard.down("p");
  await page.keyboard.up("p");
  await shows(page.getByRole("status"), "You passed “Case b”");
  await page.keyboard.press("u");
  await shows(current, "Case b");
  await shows(main, "You have reviewed 0 of 3");
  expect(await stored()).toBe(0);

  for (const passed of [true, false]) await create(api, "Review", { caseRunId: run.caseRuns[1].id, passed });
  await create(api, "Review", { caseRunId: run.caseRuns[0].id, passed: false });
  await page.goto("/reviews?show=overruled");
  const listed = page.getByRole("region", { name: "Latest reviews" });
  await shows(listed, "Case a");
  expect(await listed.innerText()).not.toContain("Case b");
});

async function anotherTab(page: Page, at: string) {
  const [tab] = await Promise.all([page.waitForEvent("popup"), page.evaluate((at) => void open(at), at)]);
  return tab;
}

test("signing out signs the other tabs out too, whether by token or by password", async () => {
  const api = await server.workspace();
  const { email } = await joined(api, "EDITOR", "Ana");
  const page = await openConsole(api, "/suites");
  await shows(page.locator("h1"), "Suites");
  const tab = await anotherTab(page, "/suites/new");
  await fill(tab, { Name: "Unsaved" });

  await press(page, "Sign out");
  await shows(tab.locator("h1"), "Sign in");

  await fill(page, { Email: email, Password: "not her password" });
  await press(page, "Sign in");
  await shows(page.getByRole("alert"), "do not match");
  await fill(page, { Password: PASSWORD });
  await press(page, "Sign in");
  await shows(tab.getByRole("navigation"), "Ana");

  await press(tab, "Sign out");
  await shows(page.locator("h1"), "Sign in");
  expect((await api.graphql("{ members { nodes { sessionCount } } }")).members.nodes).toEqual([{ sessionCount: 1 }]);
});

test("someone in two workspaces changes a password, and is asked before a switch drops their edit", async () => {
  const [first, second] = [await server.workspace(), await server.workspace()];
  const { email } = await joined(first, "EDITOR", "Ana");
  await joined(second, "VIEWER", "Ana", email);
  const page = await openConsole({ url }, "/suites/new");
  await fill(page, { Email: email, Password: PASSWORD });
  await press(page, "Sign in");
  await fill(page, { Name: "Unsaved" });

  await chooseFromMenu(page, "your account", "Change password");
  await shows(page.getByRole("dialog"), "In your other workspaces, the password stays");
  await fill(page, { "Current password": PASSWORD, "New password": `${PASSWORD}, and more` });
  await press(page, "Change password");
  await shows(page.getByRole("alert"), "has been changed");
  await press(page, "Dismiss");

  await chooseFromMenu(page, "your account", "Switch to");
  await press(page, "Discard");
  await page.waitForURL("/");
  await press(page, "Suites");
  await shows(page.locator("h1"), "Suites");
  expect(await page.getByRole("link", { name: "New suite" }).count()).toBe(0);
});

test.each(["prt_wrong", "%E0%A4%A", "%F0%9F%94%91", ""])(
  "the link #token=%s leaves a good sign-in alone",
  async (token) => {
    const api = await server.workspace();
    const page = await openConsole(api, "/suites");
    await shows(page.locator("h1"), "Suites");

    for (const [path, title] of [
      ["/suites", "Suites"],
      ["/runs", "Runs"],
    ]) {
      await page.goto(`${path}#token=${token}`);
      await shows(page.getByRole("alert"), /did not sign you in.*still signed in/s);
      await shows(page.locator("h1"), title);
    }
    expect(await page.evaluate(() => [localStorage.getItem("proofrun.token"), location.hash])).toEqual([api.token, ""]);
  },
);
