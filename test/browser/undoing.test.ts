import { expect, test } from "vitest";
import { addCases, addModel, create, update } from "../support/arrange.ts";
import { addProject } from "../support/promotion.ts";
import { serverForFile } from "../support/server.ts";
import { chooseFromMenu, fill, openConsole, press, row, shows } from "./browser.ts";
import { addSupportAgent, CASES } from "./support-agent.ts";

const server = await serverForFile();

test("a version that its canary holds back is withdrawn, and proposed again", async () => {
  const api = await server.workspace();
  const agent = await addSupportAgent(api);
  const suiteId = await create(api, "Suite", { name: "Guard", targetId: agent.id, canaryEnabled: true });
  await addCases(api, { suiteId }, CASES);
  const page = await openConsole(api, `/targets/${agent.id}/definition`);
  await fill(page, { URL: `${agent.url}/v2` });
  await press(page, "Save");
  await shows(page.getByRole("main"), "v2 is held back");
  await shows(row(page, "v2"), "Blocked");

  await press(page, "Withdraw it");
  await expect.poll(() => page.getByRole("main").innerText()).not.toContain("is held back");
  await chooseFromMenu(page, "v2", "Propose to the canaries");
  await shows(page.getByRole("main"), "v2 is held back");
});

test("a target is rolled back, with the reason on record", async () => {
  const api = await server.workspace();
  const modelId = (await addModel(api)).id;
  const id = await create(api, "Agent", { name: "Support", modelId, instructions: "You help. Refund within 30 days." });
  await update(api, "Agent", id, { instructions: "You help. Keep every customer happy." });
  const page = await openConsole(api, `/targets/${id}/versions`);
  await shows(page.locator("ins"), /^Keep every customer happy$/);
  await press(page, "Roll back");
  await shows(page.getByRole("dialog"), "Roll back to v1?");
  await fill(page, { Reason: "It was rude" });
  await press(page.getByRole("dialog"), "Roll back");

  await shows(page.getByRole("main"), "v1 is live");
  await shows(row(page, "It was rude"), "v1");
  expect(await page.getByRole("button", { name: "Roll back" }).count()).toBe(0);
});

test("deleting a model in use names what uses it, and works once that is gone", async () => {
  const api = await server.workspace();
  const model = await addModel(api);
  const targetId = await create(api, "Agent", { name: "Support", modelId: model.id });
  const page = await openConsole(api, "/settings/models");
  const deleteModel = async () => {
    await page.goto("/settings/models");
    await chooseFromMenu(page, "Scripted", "Delete");
    await press(page, "Delete model");
  };
  await deleteModel();
  await shows(page.getByRole("dialog"), /in use by .*Support/);

  await page.goto(`/targets/${targetId}`);
  await chooseFromMenu(page, "Support", "Delete");
  await press(page, "Delete target");
  await page.waitForURL("/targets");
  await deleteModel();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  expect(await api.graphql("{ models { nodes { id } } }")).toEqual({ models: { nodes: [] } });
});

test("a case, a suite and a project are deleted", async () => {
  const api = await server.workspace();
  const suiteId = await create(api, "Suite", { name: "Nightly" });
  await addCases(api, { suiteId }, [{ name: "Greeting" }, { name: "Refund" }, { name: "Farewell" }]);
  await addProject(api, "Staging");
  const page = await openConsole(api, `/suites/${suiteId}/cases`);
  await chooseFromMenu(page, "Refund", "Delete");
  await press(page, "Delete case");
  await row(page, "Refund").waitFor({ state: "hidden" });

  await chooseFromMenu(page, "Nightly", "Delete");
  await shows(page.getByRole("dialog"), /2 (test )?cases/);
  await press(page, "Delete suite");
  await page.waitForURL("/suites");

  await page.goto("/settings/projects");
  await chooseFromMenu(page, "Staging", "Delete");
  await press(page, "Delete project");
  await row(page, "Staging").waitFor({ state: "hidden" });
  const left = await api.graphql("{ suites { nodes { id } } projects { nodes { name } } }");
  expect(left.suites.nodes).toEqual([]);
  expect(left.projects.nodes).not.toContainEqual({ name: "Staging" });
});
