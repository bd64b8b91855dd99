import fs from "node:fs";
import path from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { addHttpAgent, addModel, create } from "../support/arrange.ts";
import { INJECTION, ORDINARY, POLICY, TOOLS, written } from "../support/drafting.ts";
import { temporaryFolder } from "../support/process.ts";
import { serverForFile } from "../support/server.ts";
import { choose, field, openConsole, press, row, seriousFindings, shows } from "./browser.ts";

const server = await serverForFile();

/** Writes a file and chooses it by its path, as a person would, so that choosing it again is no change to the browser. */
function chooser(page: Page, name: string, button = "Choose a file") {
  const file = path.join(temporaryFolder(), name);
  return async (text: string) => {
    fs.writeFileSync(file, text);
    const [dialog] = await Promise.all([page.waitForEvent("filechooser"), press(page, button)]);
    await dialog.setFiles(file);
  };
}

async function openImport() {
  const api = await server.workspace();
  const { id } = await addHttpAgent(api, () => "OK");
  const page = await openConsole(api, `/targets/${id}?import=file`);
  return { page, drawer: page.getByRole("dialog") };
}

test("the import drawer lists the columns that it asks about, and reads a mended file afresh", async () => {
  const { page, drawer } = await openImport();
  const save = chooser(page, "cases.csv");
  await save("Frage,Antwort\nWann?,Um neun\n");
  await shows(drawer.getByRole("alert"), /Cannot tell which column.*Choose input for it under Columns/);
  await choose(page, "Field for Antwort", "input");
  await shows(drawer, /choose expectedOutput for the column under Columns/);
  expect(await drawer.innerText()).not.toContain("--");
  await choose(page, "Field for Frage", "input");
  await shows(drawer, /Wann\?/);
  await choose(page, "Field for Antwort", "expectedOutput");
  await shows(row(drawer, "Wann?"), /Um neun/);
  expect(await seriousFindings(page)).toEqual([]);

  await save("Frage,Antwort\nWo?,Am Markt\n");
  await shows(row(drawer, "Wo?"), /Am Markt/);
  await press(drawer, "Import 1 case");
  await drawer.waitFor({ state: "detached" });
  await row(page, "Wo?").waitFor();
});

test("the import drawer gets over a failed request, and asks what a chat log's answers are", async () => {
  const { page, drawer } = await openImport();
  await page.route("**/graphql", (route) =>
    route.request().postData()?.includes("ImportCases") ? route.abort() : route.continue(),
  );
  const messages = [
    { role: "user", content: "When?" },
    { role: "assistant", content: "Never." },
  ];
  await chooser(page, "log.jsonl")(JSON.stringify({ messages }));
  await shows(drawer.getByRole("alert"), /did not answer/);
  await page.unroute("**/graphql");
  await press(drawer, "Try again");
  await shows(row(drawer, "When?"), /Never\./);
  await choose(page, "The answers in the log are", "Bad: keep them as what went wrong");
  await shows(row(drawer, "When?"), /The turns'/);
  expect(await row(drawer, "When?").innerText()).not.toContain("Never.");
});

test("cases are drafted from a document, and only those that stay ticked are added", async () => {
  const api = await server.workspace();
  const { id: modelId } = await addModel(api, () => written(ORDINARY, INJECTION));
  const id = await create(api, "Agent", { name: "Support", modelId, tools: TOOLS });
  const page = await openConsole(api, `/targets/${id}`);
  const drawer = page.getByRole("dialog");
  await press(page, "Draft");
  await chooser(page, "refunds.md", "Choose files")(POLICY);
  await shows(drawer, /refunds\.md/);
  await field(page, "Cases").fill("4");
  await press(drawer, "Draft cases");
  await shows(drawer, /2 usable cases of the 4.*refunds\.md, line 4/s);
  expect(await seriousFindings(page)).toEqual([]);

  await drawer.getByRole("checkbox", { name: ORDINARY.name }).uncheck();
  await press(drawer, "Add 1 case");
  await drawer.waitFor({ state: "detached" });
  await row(page, INJECTION.name).waitFor();
  expect(await page.getByText(ORDINARY.name).count()).toBe(0);
});
