import { expect, onTestFinished, test } from "vitest";
import { PRICES } from "../api/spend/setup.ts";
import { runToEnd, update } from "../support/arrange.ts";
import { startHttpServer } from "../support/http-server.ts";
import { serverForFile } from "../support/server.ts";
import { addSuite, eventually, readSuite } from "../support/suites.ts";
import { choose, figure, fill, openConsole, press, row, seriousFindings, shows } from "./browser.ts";

const server = await serverForFile();

test("a cap and a budget are set in the console, which shows what they stopped and what was spent", async () => {
  const api = await server.workspace();
  const { model, suiteId } = await addSuite(api, {}, Array(5).fill({}));
  await update(api, "Model", model.id, { ...PRICES, concurrency: 1 });
  const page = await openConsole(api, `/suites/${suiteId}/policy`);
  await fill(page, { "Maximum cost": "4", "Or at set times": "30 2 * * 1-5" });
  await choose(page, "Time zone", "Europe/Berlin");
  await press(page, "Save");
  await eventually(() => readSuite(api, suiteId, "maxCost scheduleCron scheduleTimeZone")).toEqual({
    maxCost: 4,
    scheduleCron: "30 2 * * 1-5",
    scheduleTimeZone: "Europe/Berlin",
  });

  await page.goto(`/runs/${(await runToEnd(api, { suiteId })).id}`);
  await shows(page.getByRole("alert").first(), "Its maximum cost of 4 stopped this run");

  await page.goto(`/settings/models?edit=${model.id}`);
  await fill(page, { "Monthly budget": "4.5" });
  await press(page, "Save and test");
  await shows(page.getByRole("alert"), /Scripted is (not )?ready/);
  await press(page, "Spend");
  await shows(row(page.getByRole("region", { name: "Budgets" }), "Scripted"), /takes no more calls.*5 of 4\.5/s);
  await shows(figure(page, "Cost"), /^5/);
  await shows(row(page, "Connection test"), "Scripted");
  expect(await seriousFindings(page)).toEqual([]);
});

test("a rejected delivery shows its next attempt, links to its run, and can be retried at once", async () => {
  const api = await server.workspace();
  const receiver = await startHttpServer(() => ({ status: 403, body: "Wrong channel" }));
  onTestFinished(receiver.close);
  const input = { name: "Alerts", url: receiver.url, events: ["RUN_FINISHED"] };
  const query = "mutation ($input: CreateWebhookInput!) { createWebhook(input: $input) { webhook { id } } }";
  const { webhook } = (await api.graphql(query, { input })).createWebhook;
  const run = await runToEnd(api, { suiteId: (await addSuite(api)).suiteId });
  await eventually(() => receiver.requests.length).toBe(2);

  const page = await openConsole(api, `/settings/webhooks?webhook=${webhook.id}`);
  const delivery = page.locator("table table tbody tr");
  await shows(delivery, /Retrying.*Wrong channel.*(within a minute|in \d+ min)/is);
  expect(await delivery.getByRole("link").getAttribute("href")).toBe(`/runs/${run.id}`);
  receiver.script(() => "Thanks");
  await press(delivery, "Retry now");
  await shows(delivery, /Delivered/i);
});
