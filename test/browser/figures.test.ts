import { expect, test } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, addModel, create, runToEnd, update } from "../support/arrange.ts";
import { hang } from "../support/http-server.ts";
import { addProject, promote } from "../support/promotion.ts";
import { serverForFile } from "../support/server.ts";
import { choose, chooseFromMenu, field, figure, fill, openConsole, openTab, press, row, shows } from "./browser.ts";

const server = await serverForFile();

const CHECKS = ["first", "second", "third", "fourth"].map((nth) => ({
  name: "Contains",
  label: `The ${nth} of four long checks`,
}));

/** At its URL it answers "OK" unless a case says otherwise. At any path below, it fails. */
function addAgent(api: Api) {
  const replies = { fail: { body: "No" }, error: { status: 401 }, hang };
  return addHttpAgent(api, ({ path, body }) => replies[body.input] ?? { body: path === "/" ? "OK, on its way" : "No" });
}

test("the Tests tab speaks of the live version, and finds, adds and cancels", async () => {
  const api = await server.workspace();
  const { id: targetId, url } = await addAgent(api);
  const [testCaseId] = await addCases(api, { targetId }, [
    { name: "Greeting", metrics: CHECKS },
    { name: "Locked out", input: "error" },
  ]);
  await runToEnd(api, { targetId });
  await update(api, "Agent", targetId, { http: { url: `${url}/worse` } });
  await runToEnd(api, { testCaseId });
  await api.graphql("mutation ($id: ID!) { rollBackTarget(id: $id) { id } }", { id: targetId });

  const page = await openConsole(api, `/targets/${targetId}`, { viewport: { width: 1280, height: 800 } });
  await shows(row(page, "Greeting"), /Passed\s+Failed on v2/);
  expect(await page.locator("dd").allInnerTexts()).toEqual(["1", "0", "1", "0", "0", "0"]);
  const name = row(page, "Greeting").getByText("Greeting");
  expect(await name.evaluate(({ scrollWidth, clientWidth }) => clientWidth > 0 && scrollWidth <= clientWidth)).toBe(
    true,
  );

  await choose(page, "Status", "Errored");
  await row(page, "Greeting").waitFor({ state: "hidden" });
  await page.getByRole("button", { name: /^Locked out/ }).click();
  await shows(page.getByRole("table").first(), /HTTP 401.*Check the target's headers/);

  await press(page, "Add Test Case");
  await fill(page, { "Test Name": "Slow", "Input Prompt": "hang", "Expected Output": "OK" });
  await page.locator("label", { hasText: "Contains" }).click();
  await press(page, "Create");
  await press(row(page, "Slow"), "Run Test");
  await press(page, "Cancel the run");
  await shows(row(page, "Slow"), /Never run\s+Cancelled on v1/);
  await fill(page, { "Search cases": "its way" });
  await row(page, "Greeting").waitFor();

  await page.goto(`/targets/${targetId}?after=ffffffff-ffff-7fff-bfff-ffffffffffff`);
  await row(page, "Greeting").waitFor();
});

test("a run explains a must-pass failure, and the home page counts its suite", async () => {
  const api = await server.workspace();
  const suiteId = await create(api, "Suite", {
    name: "Nightly",
    targetId: (await addAgent(api)).id,
    passThreshold: 30,
  });
  await addCases(api, { suiteId }, [
    {},
    { name: "Minor", input: "fail" },
    { name: "Vital", input: "fail", mustPass: true },
  ]);
  const run = await runToEnd(api, { suiteId });
  const page = await openConsole(api);
  await shows(figure(page, "Failing"), /^1\s+1 suite/);

  await page.goto(`/runs/${run.id}`);
  await shows(page.getByRole("alert"), "1 result of a must-pass case failed");
  await press(page, "Show which");
  await row(page, "Minor").waitFor({ state: "hidden" });
  await row(page, "Vital").waitFor();
  await page.goto(`/runs/${run.id}?search=its+way`);
  await shows(page.getByRole("table").last(), /Latency\s+Passed\s+Case 1(?!.*Failed)/s);

  await chooseFromMenu(page, "Nightly", "Score again");
  await page.locator("label", { hasText: "ExactMatch" }).click();
  await press(page, "Score again");
  await shows(page.getByRole("main"), /scored again.*ExactMatch/s);
});

test("a swapped member takes its role with it, and differences and deletions name what they touch", async () => {
  const api = await server.workspace();
  const [model, spare] = [await addModel(api), await addModel(api, undefined, { name: "Spare" })];
  const writer = await create(api, "Agent", { name: "Writer", modelId: model.id });
  await create(api, "Agent", { name: "Editor", modelId: model.id });
  await update(api, "Agent", writer, { modelId: spare.id, draft: true });
  const page = await openConsole(
    api,
    `/targets/${await create(api, "Team", { name: "Desk", memberIds: [writer] })}/definition`,
  );
  await choose(page, "Agent or team", "Editor");
  await press(page, "Save");
  await shows(page.getByRole("group", { name: "members.0.target" }), /Writer\s*Editor/);
  await shows(page.getByRole("group", { name: "members.0.role" }), /Writer\s*Editor/);

  await press(page, "Settings");
  await chooseFromMenu(page, "Spare", "Delete");
  await shows(page.getByRole("dialog"), "rolled back to: Writer v2");
});

test("a promotion keeps its destination, names what it overwrites, and shows its evidence afterwards", async () => {
  const api = await server.workspace();
  const { id: targetId } = await addAgent(api);
  const [caseId] = await addCases(api, { targetId }, [{ name: "Greeting" }]);
  await addProject(api, "Staging");
  await runToEnd(api, { targetId });
  await promote(api, targetId, await addProject(api, "Production"));
  await update(api, "TestCase", caseId, { input: "Good morning" });

  const page = await openConsole(api, `/targets/${targetId}/promotion`);
  await choose(page, "To project", "Production");
  await shows(page.getByRole("region", { name: "Promote" }), "Exists");
  await press(page, "Open its tests");
  await press(page, "Run All");
  await shows(figure(page, "Passing"), "1");
  await openTab(page, "Promotion");
  expect(await field(page, "To project").inputValue()).toBe("Production");
  await press(page, "Development → Production");
  await shows(page.getByRole("region", { name: "Past promotions" }), "Cases: 1 passing · the run");
  await press(page, "Promote");
  await shows(page.getByRole("dialog"), /to Production\?.*overwrites 1 case: Greeting/s);
});
