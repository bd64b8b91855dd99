import { expect, test } from "vitest";
import { addCases, addModel, create, runToEnd } from "../support/arrange.ts";
import { isJudgeRequest, verdictsReply } from "../support/judge-replies.ts";
import { serverForFile } from "../support/server.ts";
import { fill, openConsole, press, row, seriousFindings, shows } from "./browser.ts";

const server = await serverForFile();

test("an answer full of HTML is shown as text, with the faulted sentence marked", async () => {
  const api = await server.workspace();
  const faulted = '<img class="planted" src="/planted.png" onerror="document.title = 1"> Refunds take a year';
  const answer = `<h1 class="planted">Hello</h1>\n${faulted}\n<script class="planted">document.title = 1</script> &amp; **bye**`;
  const model = await addModel(api, (request) =>
    isJudgeRequest(request)
      ? verdictsReply(request, (labels, index) => (index === 1 ? "contradicted" : `${labels[0]}`))
      : answer,
  );
  const targetId = await create(api, "Agent", { name: '<b class="planted">Agent</b>', modelId: model.id });
  const fields = {
    name: '<i class="planted">Case</i>',
    context: ["Refunds take a week."],
    metrics: [{ name: "Faithfulness" }],
  };
  const [caseId] = await addCases(api, { targetId }, [fields]);
  const run = await runToEnd(api, { targetId });

  const page = await openConsole(api);
  for (const path of [
    `/targets/${targetId}?case=${caseId}`,
    `/runs/${run.id}?result=${run.caseRuns[0].id}`,
    `/runs/${run.id}/review`,
  ]) {
    const response = await page.goto(path);
    expect(response?.headers()["content-security-policy"]).toContain("default-src 'self'");
    expect(await page.getByRole("group", { name: "Answer" }).textContent()).toBe(`Answer${answer}`);
    expect(await page.locator("mark").allTextContents()).toEqual([faulted]);
    expect(await page.locator(".planted").count()).toBe(0);
    expect(await page.title()).toContain("Proofrun");
  }
});

test("a token is shown once, signs a browser in, and stops working there when it is revoked", async () => {
  const owner = await openConsole(await server.workspace(), "/settings/tokens");
  await press(owner, "Create token");
  await fill(owner, { Name: "Reader" });
  await owner.getByRole("radiogroup", { name: "Project" }).getByText("Read").click();
  await press(owner, "Create");
  const token = await owner.getByRole("alert").locator("code").innerText();

  const reader = await openConsole({ url: server.url }, "/settings/projects");
  expect(await seriousFindings(reader)).toEqual([]);
  await fill(reader, { Token: token });
  await press(reader, "Sign in");
  await shows(reader.getByRole("table"), "Development");
  expect(await reader.evaluate(() => localStorage.getItem("proofrun.token"))).toBe(token);
  await reader.goto("/runs");
  await shows(reader.getByRole("alert"), "run:read");

  await press(row(owner, "Reader"), "Revoke");
  await press(owner, "Revoke token");
  await shows(row(owner, "Reader"), "Revoked");
  await shows(reader.getByRole("main"), "does not accept that token");
});
