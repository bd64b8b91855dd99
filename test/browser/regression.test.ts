import fs from "node:fs";
import { expect, test } from "vitest";
import { create } from "../support/arrange.ts";
import { serverForFile } from "../support/server.ts";
import {
  choose,
  chooseFromMenu,
  field,
  figure,
  fill,
  openConsole,
  openTab,
  press,
  row,
  seriousFindings,
  shows,
} from "./browser.ts";
import { addSupportAgent, CASES_FILE } from "./support-agent.ts";

const server = await serverForFile();

test("a suite catches a regression, which is compared and reviewed from the keyboard", async () => {
  const api = await server.workspace();
  const agent = await addSupportAgent(api);
  const page = await openConsole(api, "/suites");
  await press(page, "New suite");
  await fill(page, { Name: "Support quality", "Pass threshold (%)": "85" });
  await choose(page, "Target", "Support agent");
  await press(page, "Create");

  await press(page, "Import");
  await page.locator("input[type=file]").setInputFiles(CASES_FILE);
  await shows(page.getByRole("region", { name: "Preview" }), "10 cases: 10 new");
  expect(await seriousFindings(page)).toEqual([]);
  await press(page, "Import 10 cases");
  await shows(figure(page, "Never run"), "10");
  await press(page, "Run suite");
  await shows(figure(page, "Pass rate"), "90%");

  await page.goto(`/targets/${agent.id}/definition`);
  await fill(page, { URL: `${agent.url}/v2` });
  await press(page, "Save");
  await shows(page.locator("ins"), "v2");
  await openTab(page, "Tests");
  await press(page, "Support quality");
  await shows(page.getByRole("alert").first(), "Stale");
  await press(page, "Run suite");
  await shows(figure(page, "Pass rate"), "60%");
  await page.getByText("Failed 4").click();
  await expect.poll(() => page.getByRole("row").filter({ hasText: "Failed" }).count()).toBe(4);

  await press(page, "Compare with");
  await page.getByRole("menuitem", { name: "9 of 10 passed" }).click();
  await shows(figure(page, "Change in pass rate"), "−30.0 points");
  await shows(
    page.getByRole("article", { name: "Says when shipping is free" }),
    /Broken.*over \$75.*Candidate\s+Failed/s,
  );
  expect(await page.getByRole("article").count()).toBe(3);

  await press(page, "Support quality");
  await press(page, "Review");
  const current = page.getByRole("heading", { level: 2 }).first();
  await shows(current, "Tracks a shipped order");
  await page.keyboard.press("p");
  await shows(current, "Admits that it cannot find an order");
  await page.keyboard.press("c");
  await page.keyboard.type("Too curt, for a lost parcel");
  for (const key of ["Escape", "f"]) await page.keyboard.press(key);
  await shows(current, "Asks for the order number");
  await page.keyboard.press("1");
  await page.getByRole("radio", { name: "Contains", checked: true }).waitFor();
  await page.keyboard.press("p");
  await shows(current, "Refunds an order inside");
  await shows(row(page, "Whole result"), /2\s+50%/);
  await shows(row(page, "Contains"), /1\s+100%/);
  await page.keyboard.press("k");
  await shows(page.getByRole("group", { name: "Reviews" }), "passed Contains");

  await press(page, "Suites");
  await shows(page.locator("h1"), "Suites");
  await press(page, "Support quality");
  await expect.poll(() => page.getByRole("region", { name: "Pass rate over time" }).locator("circle").count()).toBe(2);
  await chooseFromMenu(page, "Support quality", "Delete");
  await shows(page.getByRole("dialog"), "10 test cases, 2 runs and 3 reviews");
  await press(page, "Delete suite");
  await shows(page.getByRole("main"), "No suites here");
});

test("a file's columns can be mapped by hand, and its cases come back out", async () => {
  const api = await server.workspace();
  const page = await openConsole(api, `/suites/${await create(api, "Suite", { name: "Quiz" })}/cases?import=file`);
  const buffer = Buffer.from("Frage,Antwort\nWie spät ist es?,Zwölf\n");
  await page.locator("input[type=file]").setInputFiles({ name: "quiz.csv", mimeType: "text/csv", buffer });
  await shows(page.getByRole("alert"), "Nothing can be imported yet");
  await choose(page, "Field for Frage", "input");
  await choose(page, "Field for Antwort", "expectedOutput");
  await shows(page.getByRole("region", { name: "Preview" }), "Zwölf");
  expect(await field(page, "Field for Frage").inputValue()).toBe("input");
  await press(page, "Import 1 case");
  await shows(figure(page, "Never run"), "1");

  await press(page, "Export");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "JSON", exact: true }).click(),
  ]);
  expect(JSON.parse(fs.readFileSync(await download.path(), "utf8"))).toMatchObject([
    { input: "Wie spät ist es?", expectedOutput: "Zwölf" },
  ]);
});
