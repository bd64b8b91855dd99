import { expect, test } from "vitest";
import { addModel, update } from "../support/arrange.ts";
import { preferring } from "../support/pairwise.ts";
import { serverForFile } from "../support/server.ts";
import { addSuite } from "../support/suites.ts";
import { choose, chooseFromMenu, fill, openConsole, press, row, seriousFindings, shows } from "./browser.ts";

const server = await serverForFile();

test("an experiment is started, narrowed to its disagreements, judged pairwise, and its winner made a draft", async () => {
  const api = await server.workspace();
  const cases = ["Easy", "Hard", "Harder"].map((name) => ({ name, input: name }));
  const { model } = await addSuite(api, {}, cases, ({ body }) =>
    body.messages.at(-1).content === "Easy" ? "OK" : "No",
  );
  await update(api, "Model", model.id, { inputPrice: 1, outputPrice: 4 });
  await addModel(api, () => "OK", { name: "Large", inputPrice: 5, outputPrice: 20 });
  await addModel(api, preferring(/OK/), { name: "Wise" });
  const page = await openConsole(api, "/experiments");
  await press(page, "New experiment");
  const second = page.getByRole("group", { name: "Variant 2" });
  await fill(second, { Name: "Larger" });
  await second.getByLabel("Model").click();
  await page.getByRole("option", { name: "Large", exact: true }).click();
  await choose(page, "Judge", "Scripted");
  await press(page, "Start experiment");

  await shows(row(page, "Larger"), /★.*Cannot be told from A.*100%.*\+66\.7/s);
  await shows(row(page, "As it is"), /^Failed/);
  await shows(page.getByRole("main"), "1 of 2 passed");
  await shows(page.getByRole("region", { name: "Quality against cost" }), /A\s+B/);
  await row(page, "Easy").waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  await page.getByText("Disagreements 2").click();
  await row(page, "Easy").waitFor({ state: "detached" });
  await press(row(page, "Harder"), "Failed");
  await shows(page.getByRole("dialog"), /Harder.*No/s);
  await page.keyboard.press("Escape");

  await chooseFromMenu(page, "Larger", "Judge pairwise against A");
  await choose(page, "Judge", "Wise");
  await press(page, "Start judging");
  await shows(page.getByRole("main"), /Win rate\s*83\.3%.*Wins\s*2.*Ties\s*1/s);
  await shows(page.getByRole("article", { name: "Harder" }), /Baseline\s*No\s*Candidate\s*OK.*more helpful/s);
  expect(await seriousFindings(page)).toEqual([]);
  await page.goBack();

  await chooseFromMenu(page, "Larger", "Make a draft version");
  await press(page, "Make draft");
  await page.waitForURL(/versions$/);
  await shows(row(page, "Larger"), /v2/);
});
