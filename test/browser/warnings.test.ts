import { expect, test } from "vitest";
import { addCases, addHttpAgent, runToEnd } from "../support/arrange.ts";
import { serverForFile } from "../support/server.ts";
import { field, openConsole, press, row, shows } from "./browser.ts";

const server = await serverForFile();

test("a warning shows on the run, the case list and the editor, which ticks the metric for an expectation", async () => {
  const api = await server.workspace();
  const { id: targetId } = await addHttpAgent(api, () => "OK");
  const [caseId] = await addCases(api, { targetId }, [{ history: [{ role: "user", content: "Good morning" }] }]);
  const page = await openConsole(api, `/runs/${(await runToEnd(api, { targetId })).id}`);
  await shows(page.getByRole("alert"), /The history is never sent.*1 case: case-1/s);

  await page.goto(`${api.url}/targets/${targetId}?edit=${caseId}`);
  await shows(page.getByRole("dialog").getByRole("alert"), /The history is never sent/);
  await field(page, "Expected tool calls (optional)").fill("book_cabin");
  await page.keyboard.press("Enter");
  await page.getByRole("group", { name: "ToolCorrectness" }).waitFor();
  await press(page, "Save");
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await shows(row(page, "Case 1"), /1 warning/i);
  const { testCase } = await api.graphql("query ($id: ID!) { testCase(id: $id) { metrics { name } } }", { id: caseId });
  expect(testCase.metrics).toEqual([{ name: "Contains" }, { name: "ToolCorrectness" }]);
});
