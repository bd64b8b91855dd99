import { expect, test } from "vitest";
import { SCOPES } from "../../server/domain/workspaces/scopes.ts";
import { addCases, addHttpAgent, addModel, create, runToEnd } from "../support/arrange.ts";
import { addProject } from "../support/promotion.ts";
import { serverForFile } from "../support/server.ts";
import { openConsole } from "./browser.ts";

const server = await serverForFile();

const CHANGES_SOMETHING =
  /^(Add|Cancel|Create|Delete|Generate|Import|Invite|More actions|New|Promote|Re(run|try|view|voke|store)\b|Roll back|Run |Save|Set |Test connection)/;

test("someone who can only read is offered nothing that would be refused", async () => {
  const api = await server.workspace();
  await addModel(api);
  await addProject(api);
  const { id: targetId, url } = await addHttpAgent(api, () => ({ status: 400 }));
  const suiteId = await create(api, "Suite", { name: "Nightly", targetId });
  await api.graphql('mutation ($url: String!) { createWebhook(input: { name: "Alerts", url: $url }) { secret } }', {
    url,
  });
  await addCases(api, { targetId });
  const run = await runToEnd(api, { targetId });

  const page = await openConsole(await api.withScopes(SCOPES.filter((scope) => scope.endsWith(":read"))));
  const pagesLinkedFrom = (links: string) =>
    page.locator(links).evaluateAll((all) => all.map((link) => link.getAttribute("href") ?? ""));
  await page.locator("h1").waitFor();
  const paths = [
    ...(await pagesLinkedFrom("nav a:not([target])")),
    ...["", "/definition", "/versions", "/promotion"].map((tab) => `/targets/${targetId}${tab}`),
    ...["/cases", "/policy"].map((tab) => `/suites/${suiteId}${tab}`),
    ...["/projects", "/tokens", "/webhooks"].map((tab) => `/settings${tab}`),
    `/runs/${run.id}`,
  ];
  for (const path of paths) {
    await page.goto(path);
    await page.waitForFunction(() => document.querySelector("h1") && !document.querySelector("[aria-busy]"));
    const main = page.getByRole("main");
    const offered = main
      .getByRole("button", { name: CHANGES_SOMETHING, disabled: false })
      .or(main.getByRole("link", { name: CHANGES_SOMETHING }));
    expect
      .soft(await offered.evaluateAll((all) => all.map((each) => each.ariaLabel ?? each.textContent)), path)
      .toEqual([]);
  }
});
