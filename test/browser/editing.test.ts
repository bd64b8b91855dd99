import { expect, test } from "vitest";
import { addCases, addHttpAgent, addModel, create, update } from "../support/arrange.ts";
import { serverForFile } from "../support/server.ts";
import { chooseFromMenu, errorAt, field, fill, openConsole, openTab, press, row, shows } from "./browser.ts";

const server = await serverForFile();

test("a form keeps a colleague's save, and asks whose change stands where both made one", async () => {
  const api = await server.workspace();
  const id = await create(api, "Suite", { name: "Nightly" });
  const read = async () =>
    (
      await api.graphql("query ($id: ID!) { suite(id: $id) { description trials canaryEnabled passThreshold } }", {
        id,
      })
    ).suite;
  const targetId = (await addHttpAgent(api, () => ({ body: "OK" }))).id;
  const page = await openConsole(api, `/suites/${id}/policy`);
  await field(page, "Name").waitFor();
  await update(api, "Suite", id, { description: "Theirs", targetId });
  await expect.poll(() => field(page, "Description").inputValue()).toBe("Theirs");

  await fill(page, { Trials: "3", "Pass threshold (%)": "90" });
  await update(api, "Suite", id, { canaryEnabled: true, trials: 2 });
  await press(page, "Save");
  expect(await errorAt(field(page, "Trials"))).toContain("Someone else");
  expect(await read()).toMatchObject({ trials: 2, passThreshold: 80 });

  await press(page, "Take theirs");
  await expect.poll(() => field(page, "Trials").inputValue()).toBe("2");
  await press(page, "Save");
  await expect.poll(read).toEqual({ description: "Theirs", trials: 2, canaryEnabled: true, passThreshold: 90 });
});

test("a form asks before a tab, Back or Escape drops it, and a dialog does not outlive its page", async () => {
  const api = await server.workspace();
  const agent = await addHttpAgent(api, () => ({ body: "OK" }));
  const page = await openConsole(api, `/targets/${agent.id}`);
  await openTab(page, "Definition");
  await fill(page, { "Body template": '{"half": ' });
  await openTab(page, "Runs");
  await press(page, "Keep editing");
  expect(await field(page, "Body template").inputValue()).toBe('{"half": ');
  await page.evaluate("history.back()");
  await press(page, "Discard");
  await page.waitForURL(`/targets/${agent.id}`);

  await press(page, "Settings");
  await openTab(page, "Tokens");
  await press(page, "Create token");
  await fill(page, { Name: "Half" });
  const question = page.getByRole("dialog", { name: "Discard your changes?" });
  await page.keyboard.press("Escape");
  await question.locator(":focus").press("Escape");
  await question.waitFor({ state: "hidden" });
  expect(await field(page, "Name").inputValue()).toBe("Half");
  await press(page, "Close");
  await press(page, "Discard");
  await shows(page.locator("main :focus"), "Create token");

  await press(page, "Create token");
  await field(page, "Name").waitFor();
  await page.goBack();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
});

test("a case's passages, repeated calls and unfinished JSON are kept as they were typed", async () => {
  const api = await server.workspace();
  const agent = await addHttpAgent(api, () => ({ body: "OK" }));
  const context = ["Refunds:\n30 days.", "Shipping is free."];
  const expectedToolCalls = [1, 2].map((order) => ({ name: "find", arguments: { order } }));
  const [id] = await addCases(api, { targetId: agent.id }, [{ context, expectedToolCalls }]);
  const read = async () =>
    (
      await api.graphql("query ($id: ID!) { testCase(id: $id) { context expectedToolCalls { name arguments } } }", {
        id,
      })
    ).testCase;
  const page = await openConsole(api, `/targets/${agent.id}?edit=${id}`);
  await fill(page.getByRole("group", { name: "Passage 2" }), { Text: "Shipping costs 5." });
  await page.getByText("Expected arguments").click();
  await fill(page, { "2. find": '{"order": 3' });
  await page.locator(".mantine-Pill-root", { hasText: "1. find" }).locator("button").click();
  await press(page, "Save");
  expect(await errorAt(field(page, "1. find"))).toContain("not JSON");
  expect(await field(page, "1. find").inputValue()).toBe('{"order": 3');

  await fill(page, { "1. find": '{"order": 3}' });
  await press(page, "Save");
  await expect.poll(read).toEqual({
    context: [context[0], "Shipping costs 5."],
    expectedToolCalls: [{ name: "find", arguments: { order: 3 } }],
  });
});

test("a draft is continued, and a new URL says that it drops the key", async () => {
  const api = await server.workspace();
  const model = await addModel(api, undefined, { apiKey: "secret" });
  const id = await create(api, "Agent", { name: "Support", modelId: model.id, instructions: "Be brief." });
  await update(api, "Agent", id, { instructions: "Be kind.", draft: true });
  const page = await openConsole(api, `/targets/${id}/versions`);
  await chooseFromMenu(page, "v2", "Open and continue");
  await fill(page, { "Step limit": "4" });
  await page.getByRole("switch", { name: "Save as a draft" }).uncheck();
  await press(page, "Save");
  await shows(row(page, "v3"), "Live");
  const live =
    "query ($id: ID!) { target(id: $id) { liveVersion { definition { ... on ModelAgentDefinition { instructions maxSteps } } } } }";
  expect((await api.graphql(live, { id })).target.liveVersion.definition).toEqual({
    instructions: "Be kind.",
    maxSteps: 4,
  });

  await page.goto(`/settings/models?edit=${model.id}`);
  await fill(page, { "Base URL": `${model.url}/other` });
  await shows(page.getByRole("dialog"), "saving will drop them");
  await fill(page, { "Base URL": `${model.url}/` });
  await press(page, "Save and test");
  await shows(row(page, "Scripted"), /v1\/\s.*Stored/s);
});
