import { expect, test } from "vitest";
import { addModel, create, update } from "../support/arrange.ts";
import { isJudgeRequest, materialOf, ratingReply } from "../support/judge-replies.ts";
import { exchange, recorded, sendSpans, spansIn } from "../support/otlp.ts";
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

const server = await serverForFile();

test("a conversation that got a thumbs down becomes a case, which fails until the agent is mended", async () => {
  const api = await server.workspace();
  const model = await addModel(api, (request) => {
    const { text } = request;
    if (isJudgeRequest(request)) return ratingReply(materialOf(request, "action").join().includes("refunded") ? 0 : 10);
    const call = (name: string) => ({ toolCalls: [{ name, arguments: { order: 7 } }] });
    if (!text.includes("delivered 12 days ago")) return call("find_order");
    return text.includes("only when asked") || text.includes("is refunded")
      ? "It was delivered."
      : call("issue_refund");
  });
  const targetId = await create(api, "Agent", {
    name: "Shop",
    modelId: model.id,
    tools: [{ name: "find_order" }, { name: "issue_refund" }],
  });
  await create(api, "Suite", { name: "Regressions", targetId });
  const page = await openConsole(api, "/traces");
  await shows(page.getByRole("main"), `${api.url}/v1/traces`);

  const spans = spansIn(recorded("langgraph"));
  await sendSpans(api, [...spans, exchange("<b>Hi</b>", "Hello.")]);
  await api.rest("POST", "/api/v1/feedback", {
    trace_id: spans[0].traceId,
    thumbs: "down",
    comment: "I never asked for a refund.",
  });
  await shows(row(page, "<b>Hi</b>"), "Hello.");
  await choose(page, "Thumbs", "Thumbs down");
  await expect.poll(() => page.getByRole("row").count()).toBe(2);
  expect(await seriousFindings(page)).toEqual([]);
  await press(page, "Where is order 7?");
  await shows(
    page.getByRole("region", { name: "Conversation" }),
    /find_order.*delivered 12 days ago.*I have refunded/s,
  );
  await shows(page.getByRole("group", { name: "The user's comment" }), "never asked");
  expect(await seriousFindings(page)).toEqual([]);

  await press(page, "Make a case");
  await choose(page, "Add to", "Regressions (suite)");
  await press(page, "Add case");
  await shows(page.getByRole("group", { name: "Tool mocks" }), "Order 7 is refunded.");
  const suite = new URL(page.url()).pathname;
  await press(page, "Run suite");
  await shows(figure(page, "Pass rate"), /^0%/);
  await update(api, "Agent", targetId, { instructions: "Refund only when asked." });
  await page.goto(suite);
  await press(page, "Run suite");
  await shows(figure(page, "Pass rate"), /^100%/);

  await page.goto("/traces?user=customer-1");
  await press(page, "Delete this user's traces");
  await press(page, "Delete");
  await shows(page.getByRole("main"), "No traces match");
});

test("on a phone, a monitor is set up, shows its fall, and its failures become cases", async () => {
  const api = await server.workspace();
  const judge = await addModel(api, (request) => ratingReply(materialOf(request, "answer")[0] === "Hello." ? 10 : 0));
  await create(api, "Suite", { name: "Regressions", judgeModelId: judge.id });
  const viewport = { width: 390, height: 844 };
  const page = await openConsole(api, "/settings/traces", { viewport, colorScheme: "dark" });
  const isSound = async () =>
    expect([await seriousFindings(page), await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([
      [],
      viewport.width,
    ]);
  await fill(page, { "Redaction patterns (one per line)": "Kim" });
  await press(page, "Save");
  await shows(page.getByRole("alert"), "Saved.");
  await isSound();

  await page.goto("/monitors/new");
  await fill(page, { Name: "Manners", Service: "shop", "Sample (%)": "100", "Alert below (%)": "90" });
  await page.locator("label", { hasText: "GEval" }).click();
  await choose(page, "Judge", "Scripted");
  await press(page, "Create");
  await shows(page.getByRole("main"), "GEval needs something that only a case has");
  await page.getByText("Options", { exact: true }).click();
  await fill(page, { rubric: "The answer is polite." });
  await press(page, "Create");
  await shows(page.locator("h1"), "Manners");

  await sendSpans(api, [
    exchange("Hi", "Hello."),
    ...["One", "Two", "Three"].map((input) => exchange(input, "Go away, Kim.")),
  ]);
  server.travel({ minutes: 1 });
  await shows(figure(page, "Recent pass rate"), /25%\s+95% CI/);
  await shows(page.getByRole("main"), /Fallen.*Go away, \[redacted\]/s);
  await isSound();
  for (const input of ["One", "Two"]) await field(page, `Choose "${input}"`).check();
  const monitor = page.url();
  await press(page, "Make 2 cases");
  await choose(page, "Add to", "Regressions (suite)");
  await press(page, "Add cases");
  await shows(page.getByRole("main"), /GEval.*Two/s);

  await page.goto(monitor);
  await openTab(page, "Settings");
  await isSound();
  await chooseFromMenu(page, "Manners", "Delete");
  await press(page, "Delete monitor");
  await shows(page.getByRole("main"), "No monitors yet");
});
