import { expect, test } from "vitest";
import { addCases, addHttpAgent, addModel, create, runToEnd, update } from "../support/arrange.ts";
import { serverForFile } from "../support/server.ts";
import { choose, chooseFromMenu, fill, openConsole, openTab, press, row, seriousFindings, shows } from "./browser.ts";
import { addSupportAgent, CASES } from "./support-agent.ts";

const server = await serverForFile();

const SCREENS = [
  { name: "a laptop in light", viewport: { width: 1366, height: 800 }, colorScheme: "light" },
  { name: "a phone in dark", viewport: { width: 390, height: 844 }, colorScheme: "dark" },
] as const;

test.each(SCREENS)("every page fits $name, and axe finds nothing serious", async ({ viewport, colorScheme }) => {
  const api = await server.workspace();
  await addModel(api);
  await api.graphql('mutation { createProject(input: { name: "Production" }) { id } }');
  const { id: targetId, url } = await addSupportAgent(api);
  const suiteId = await create(api, "Suite", { name: "Support quality", targetId });
  const [caseId] = await addCases(api, { targetId }, CASES);
  await addCases(api, { suiteId }, CASES);
  await runToEnd(api, { targetId });
  const good = await runToEnd(api, { suiteId });
  await update(api, "Agent", targetId, { http: { url: `${url}/v2` } });
  const bad = await runToEnd(api, { suiteId });
  await create(api, "Review", { caseRunId: bad.caseRuns[0].id, passed: false });
  const queueId = await create(api, "ReviewQueue", { name: "Sample", runId: bad.id });

  const under = (base: string, paths: string[]) => paths.map((path) => base + path);
  const paths = [
    ...[
      "/",
      "/sign-in",
      "/reviews",
      `/reviews?queue=${queueId}`,
      `/reviews/queues/${queueId}`,
      `/compare?baseline=${good.id}&candidate=${bad.id}`,
    ],
    ...under("/targets", ["", "/new"]),
    ...under(`/targets/${targetId}`, [`?case=${caseId}`, `?edit=${caseId}`, "/definition", "/versions", "/promotion"]),
    ...under("/suites", ["", `/${suiteId}`, `/${suiteId}/cases`, `/${suiteId}/policy`]),
    ...under("/runs", ["", `/${bad.id}`, `/${bad.id}?result=${bad.caseRuns[4].id}`, `/${bad.id}/review`]),
    ...under("/settings", [
      "/models",
      "/models?edit=new",
      "/testing",
      "/projects",
      "/tokens",
      "/people",
      "/audit",
      "/webhooks",
    ]),
  ];
  const page = await openConsole(api, "/", { viewport, colorScheme });
  for (const path of paths) {
    await page.goto(path);
    expect.soft(await seriousFindings(page), path).toEqual([]);
    expect
      .soft(
        await page
          .getByText("could not be")
          .filter({ hasText: /loaded|shown/ })
          .count(),
        path,
      )
      .toBe(0);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(viewport.width);
  }
});

test("a team and a workflow are put together, and promotion says what blocks it until nothing does", async () => {
  const api = await server.workspace();
  const model = await addModel(api);
  await create(api, "Agent", { name: "Writer", modelId: model.id, risk: "LOW" });
  const page = await openConsole(api, "/settings/projects");
  await press(page, "Add project");
  await fill(page, { Name: "Production" });
  await press(page, "Create");
  await shows(page.getByRole("table"), "Production");

  await page.goto("/targets/new");
  await page.getByText("Team", { exact: true }).click();
  await fill(page, { Name: "Desk" });
  await choose(page, "Risk", "Low");
  await press(page, "Add member");
  await choose(page, "Agent or team", "Writer");
  await press(page, "Create");
  await shows(page.locator("h1"), "Desk");

  await page.goto("/targets/new");
  await page.getByText("Workflow", { exact: true }).click();
  await fill(page, { Name: "Pipeline" });
  await press(page, "Test the text so far");
  await page.locator("label", { hasText: "Contains" }).click();
  await press(page, "Ask an agent or team");
  await choose(page, "Agent or team", "Desk");
  await press(page, "Create");
  await shows(page.locator("form"), "The first step cannot be a test");
  await press(page, "Move Step 2 up");
  await press(page, "Create");

  await openTab(page, "Promotion");
  await shows(page.getByRole("alert"), /Promotion is blocked.*Pipeline/s);
  const targetId = page.url().split("/").at(-2) ?? "";
  await addCases(api, { targetId });
  await runToEnd(api, { targetId });
  await shows(page.getByRole("alert"), "Nothing is in the way");
  await press(page, "Promote");
  await press(page.getByRole("dialog"), "Promote");
  await shows(row(page, "Development → Production"), "Pipeline v1");
});

test("a canary holds a worse version back until someone overrides it, and a webhook hears of it", async () => {
  const api = await server.workspace();
  const agent = await addSupportAgent(api);
  const receiver = await addHttpAgent(api, () => ({ body: "OK" }));
  await addCases(
    api,
    { suiteId: await create(api, "Suite", { name: "Guard", targetId: agent.id, canaryEnabled: true }) },
    CASES,
  );
  const page = await openConsole(api, "/settings/webhooks");
  await press(page, "Add webhook");
  await fill(page, { Name: "Alerts", URL: receiver.url });
  await press(page, "Create");
  await shows(page.getByRole("alert"), "whsec_");

  await page.goto(`/targets/${agent.id}/definition`);
  await fill(page, { URL: `${agent.url}/v2` });
  await press(page, "Save");
  await shows(page.getByRole("region", { name: "Canaries" }), /Regressed.*90% → 60%/s);
  await shows(page.getByRole("main"), "v2 is held back");
  await chooseFromMenu(page, "v2", "Make live");
  await fill(page, { Reason: "Agreed with support" });
  await press(page, "Make live");
  await shows(row(page, "Agreed with support"), "Override");

  await page.goto("/settings/webhooks");
  await press(page, "Alerts");
  await shows(page.getByRole("table").last(), /Delivered\s+Canary decided/);
});
