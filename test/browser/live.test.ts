import { expect, onTestFinished, test } from "vitest";
import { addCases, addHttpAgent, finished, startRun } from "../support/arrange.ts";
import { createDatabase } from "../support/database.ts";
import { hang } from "../support/http-server.ts";
import { serverForFile, startServer } from "../support/server.ts";
import { field, figure, fill, openConsole, press, row, shows } from "./browser.ts";

const server = await serverForFile();

test("it reconnects after a restart, catches up, and keeps what was being typed", async () => {
  const database = await createDatabase();
  let running = await startServer({ DATABASE_URL: database.url }, { worker: false });
  onTestFinished(() => running.stop().then(database.drop));
  const api = running.admin;
  const agent = await addHttpAgent(api, () => ({ body: "OK" }));
  await addCases(api, { targetId: agent.id });
  const runId = await startRun(api, { targetId: agent.id });
  const page = await openConsole(api, `/targets/${agent.id}?edit=new`);
  await fill(page, { "Test Name": "Half typed" });
  await shows(figure(page, "Running"), "1");

  await running.stop();
  await page.getByText("Reconnecting").waitFor();
  // The run ends on another port, where the page cannot hear of it.
  running = await startServer({ DATABASE_URL: database.url });
  await finished(running.admin, runId);
  await running.stop();
  running = await startServer({ DATABASE_URL: database.url, PORT: new URL(api.url).port });

  await shows(figure(page, "Passing"), "1");
  await page.getByText("Reconnecting").waitFor({ state: "detached" });
  expect(await field(page, "Test Name").inputValue()).toBe("Half typed");
  await addCases(api, { targetId: agent.id }, [{ name: "Added later" }]);
  await shows(figure(page, "Never run"), "1");
});

test("a run is followed live, sets errors apart from failures, pages its results and can be cancelled", async () => {
  const api = await server.workspace();
  const replies = { fail: { body: "No" }, error: { status: 400, body: "Broken" }, hang };
  const agent = await addHttpAgent(api, ({ body }) => replies[body.input] ?? { body: "OK" });
  const passing = Array.from({ length: 60 }, () => ({}));
  await addCases(api, { targetId: agent.id }, [...passing, ...Object.keys(replies).map((input) => ({ input }))]);
  const page = await openConsole(api, `/runs/${await startRun(api, { targetId: agent.id })}`);
  await shows(figure(page, "Done"), /62\s+of 63/);
  await shows(figure(page, "Failed"), /^1/);
  await shows(figure(page, "Errored"), /^1/);

  await expect.poll(() => page.getByRole("row").count()).toBe(51);
  await press(page, "Next");
  await shows(row(page, "Case 63"), "Running");
  await press(page, "Cancel run");
  await shows(row(page, "Case 63"), "Cancelled");
  await shows(figure(page, "Judged before it stopped"), /61\s+of 63/);

  await page.getByText("Errored 1").click();
  await page.reload();
  await shows(page.getByRole("table").last(), /Latency\s+Errored\s+Case 62\s.*400/s);
});
