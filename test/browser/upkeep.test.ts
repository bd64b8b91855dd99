import { expect, test } from "vitest";
import { addCases, addHttpAgent, addModel, create, update } from "../support/arrange.ts";
import { goodReply, isJudgeRequest } from "../support/judge-replies.ts";
import { serveMcp } from "../support/mcp-server.ts";
import { serverForFile } from "../support/server.ts";
import { choose, chooseFromMenu, errorAt, field, figure, fill, openConsole, press, row, shows } from "./browser.ts";

const server = await serverForFile();

test("editing a model or an agent behind a URL keeps their secrets, and text that is not JSON is held back", async () => {
  const api = await server.workspace();
  const model = await addModel(api, (request) => (isJudgeRequest(request) ? goodReply(request) : "OK"), {
    apiKey: "sk-kept",
  });
  const agent = await addHttpAgent(api, () => ({ body: "OK" }), { headers: { "x-key": "kept" } });
  await addCases(api, { targetId: agent.id });
  const page = await openConsole(api, `/settings/models?edit=${model.id}`);
  await page.getByText("Parameters, query and headers").click();
  await fill(page, { Parameters: "{seed: 1}" });
  await press(page, "Save and test");
  expect(await errorAt(field(page, "Parameters"))).toContain("not JSON");
  await fill(page, { Parameters: '{"seed": 1}' });
  await press(page, "Save and test");
  await shows(page.getByRole("alert").first(), "Scripted is ready");
  expect(model.requests.at(-1)).toMatchObject({ headers: { authorization: "Bearer sk-kept" }, body: { seed: 1 } });

  await page.goto(`/targets/${agent.id}/definition`);
  await fill(page, { Revision: "abc123" });
  await press(page, "Save");
  await shows(row(page, "v2"), "Live");
  await page.goto(`/targets/${agent.id}`);
  await press(page, "Run All");
  await shows(figure(page, "Passing"), "1");
  expect(agent.requests.at(-1)?.headers["x-key"]).toBe("kept");
});

test("a draft is run with trials, and its errors are retried and scored again", async () => {
  const api = await server.workspace();
  const agent = await addHttpAgent(api, () => ({ status: 400, body: "Not yet" }));
  await addCases(api, { targetId: agent.id });
  await update(api, "Agent", agent.id, { revision: "next", draft: true });
  const page = await openConsole(api, `/targets/${agent.id}`);
  await chooseFromMenu(page, "Behind a URL", "Run with options");
  await choose(page, "Version", "v2");
  await fill(page, { Trials: "2" });
  await press(page, "Start run");
  await shows(figure(page, "Errored"), /^2/);
  await shows(page.getByRole("main"), "v2 · next");

  agent.script(() => ({ body: "OK" }));
  await press(page, "Retry 2 without a verdict");
  await shows(figure(page, "Pass rate"), /^100%/);
  await chooseFromMenu(page, "Behind a URL", "Score again");
  await press(page, "Score again");
  await shows(page.getByRole("main"), "Rescore run");
});

test("a suite's policy is changed, and the suite is archived, restored and cloned", async () => {
  const api = await server.workspace();
  const suiteId = await create(api, "Suite", { name: "Nightly" });
  const page = await openConsole(api, `/suites/${suiteId}/policy`);
  await field(page, "Minutes between runs").fill("0");
  await page.getByRole("switch", { name: "Run on a schedule" }).check();
  await press(page, "Save");
  expect(await errorAt(field(page, "Minutes between runs"))).toBeTruthy();
  await fill(page, { "Minutes between runs": "120" });
  await press(page, "Save");
  await page.getByText("Saved Nightly").waitFor();
  await page.goto(`/suites/${suiteId}`);
  await shows(figure(page, "Schedule"), "Every 2 hours");

  await chooseFromMenu(page, "Nightly", "Archive");
  await press(page, "Restore");
  await chooseFromMenu(page, "Nightly", "Clone");
  await press(page, "Clone");
  await shows(page.locator("h1"), "Nightly (copy)");
  await shows(figure(page, "Schedule"), "Off");
});

test("an MCP server's tools are added to an agent, beside its own", async () => {
  const api = await server.workspace();
  const [model, mcp] = await Promise.all([addModel(api), serveMcp()]);
  const tools = [{ name: "find", description: "Its own" }];
  const id = await create(api, "Agent", { name: "Support", modelId: model.id, tools });
  const page = await openConsole(api, `/targets/${id}/definition`);
  await press(page, "From an MCP server");
  await fill(page.getByRole("dialog"), { URL: mcp.url });
  await press(page, "Add tools");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  await press(page, "Save");
  await shows(row(page, "v2"), "Live");

  const saved = await api.graphql("query ($id: ID!) { target(id: $id) { tools { name description } } }", { id });
  expect(saved.target.tools).toEqual([...tools, { name: "refund", description: "Listed" }]);
});

test("a webhook is edited, tested, given a new secret and deleted, and its failed delivery is retried", async () => {
  const api = await server.workspace();
  const receiver = await addHttpAgent(api, () => ({ status: 410, body: "Gone" }));
  const page = await openConsole(api, "/settings/webhooks");
  await press(page, "Add webhook");
  await fill(page, { Name: "Alerts", URL: receiver.url });
  await press(page, "Create");
  const secretShown = async () => /whsec_\S+/.exec(await page.getByRole("alert").innerText())?.[0] ?? "";
  const first = await secretShown();
  await chooseFromMenu(page, "Alerts", "Edit");
  await fill(page, { Name: "Pager" });
  await press(page, "Save");
  await chooseFromMenu(page, "Pager", "Send a test");
  await shows(page.getByRole("table").last(), /Failed.*410/s);

  await chooseFromMenu(page, "Pager", "Replace the secret");
  await press(page, "Replace secret");
  await expect.poll(secretShown).not.toBe(first);
  expect([first, await secretShown()]).not.toContain("");
  receiver.script(() => ({ body: "OK" }));
  await press(page, "Retry now");
  await shows(page.getByRole("table").last(), "Delivered");

  await chooseFromMenu(page, "Pager", "Delete");
  await press(page, "Delete webhook");
  await shows(page.getByRole("main"), "No webhooks yet");
});
