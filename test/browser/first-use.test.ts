import { expect, onTestFinished, test } from "vitest";
import { addCases, addModel, create } from "../support/arrange.ts";
import { goodReply, isJudgeRequest } from "../support/judge-replies.ts";
import { startModelServer } from "../support/model-server.ts";
import { serverForFile } from "../support/server.ts";
import {
  choose,
  chooseFromMenu,
  errorAt,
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

const server = await serverForFile({ PROOFRUN_PLUGINS: "examples/plugins" });

test("an empty install leads to a case that turns green without a reload", async () => {
  let answer = () => {};
  const answering = new Promise<void>((resolve) => {
    answer = resolve;
  });
  const model = await startModelServer(async (request) => {
    if (isJudgeRequest(request)) return goodReply(request);
    await answering;
    return request.body.messages.at(-1)?.role === "tool"
      ? "It ships on Thursday."
      : { toolCalls: [{ name: "find_order" }] };
  });
  onTestFinished(model.close);
  const page = await openConsole(server.admin);
  await shows(page.locator("h1"), "Welcome");
  expect(page.url()).toBe(`${server.url}/`);
  expect(await seriousFindings(page)).toEqual([]);
  page.on("load", () => expect.unreachable("The page was loaded again."));

  await press(page, "Add a model");
  await fill(page, { Name: "Local", "Base URL": model.url, Model: "scripted" });
  await press(page, "Save and test");
  await shows(page.getByRole("alert"), "Local is ready");

  await press(page, "Next, create a target.");
  await fill(page, { Name: "Order agent", Instructions: "Help with orders." });
  await press(page, "Add tool");
  await fill(page, { "Tool name": "find_order" });
  await press(page, "Create");

  await press(page, "Add Test Case");
  await fill(page, {
    "Test Name": "Tracks an order",
    "Input Prompt": "Where is my order?",
    "Expected Output": "Thursday",
    "Context (one per line, optional)": "It ships on Thursday.\nShipping is free.",
    "Rubric (optional)": "Names the day",
  });
  await choose(page, "Expected tool calls (optional)", "find_order");
  for (const metric of ["GEval", "ToolCorrectness"]) await page.locator("label", { hasText: metric }).click();
  await fill(page.getByRole("group", { name: "GEval" }), { Threshold: "0.9" });
  await press(page, "Create");
  await shows(figure(page, "Never run"), "1");

  await press(page, "Run Test");
  await shows(figure(page, "Running"), "1");
  answer();
  await shows(row(page, "Tracks an order"), "Passed");
  await shows(figure(page, "Passing"), "1");

  await page.getByRole("button", { name: /^Tracks an order/ }).click();
  await shows(page.getByRole("article", { name: "GEval" }), /Passed\s+1.00\s+threshold 0.9\s+Scripted rating/);
  await shows(page.getByRole("group", { name: "Context" }), "Shipping is free.");
  await page.getByText("Transcript").click();
  await shows(page.locator("details[open]"), /tried to call find_order\s+Blocked/);

  await openTab(page, "Definition");
  await fill(page, { Instructions: "Help with refunds." });
  await press(page, "Save");
  await shows(page.locator("ins"), "refunds");
  await openTab(page, "Tests");
  await row(page, "Tracks an order").getByText("Stale").hover();
  await shows(page.getByRole("tooltip"), "The target has changed");

  await press(page, "Coverage");
  await shows(row(page, "Order agent"), "Stale");
  await press(page, "Rerun what needs attention");
  await shows(row(page, "Order agent"), "Passing");
});

test("the server's objections appear at their fields, and what was typed is kept", async () => {
  const api = await server.workspace();
  const page = await openConsole(api, `/targets/${await create(api, "Agent", { name: "Agent" })}?edit=new`);
  await fill(page, { "Input Prompt": "A long prompt", "Expected Output": "OK", "Rubric (optional)": "Is kind" });
  await page.locator("label", { hasText: "Contains" }).click();
  await fill(page, { Threshold: "7" });
  await press(page, "Create");
  expect(await errorAt(field(page, "Test Name"))).toBeTruthy();
  expect(await errorAt(field(page, "Threshold"))).toContain("1");

  await fill(page, { "Test Name": "Kind", Threshold: "0" });
  await press(page, "Create");
  expect(await errorAt(field(page, "Rubric (optional)"))).toContain("needs the GEval metric");
  expect(await field(page, "Input Prompt").inputValue()).toBe("A long prompt");
  expect(await seriousFindings(page)).toEqual([]);
});

test("a new case takes the default model, a typed tool and a plugin's options, and an edit loses nothing", async () => {
  const api = await server.workspace();
  const model = await addModel(api);
  const id = await create(api, "Agent", { name: "Agent" });
  const page = await openConsole(api, "/settings/testing");
  await choose(page, "Default Test Case Model", "Scripted");
  await page.goto(`/targets/${id}?edit=new`);
  await fill(page, { "Test Name": "Short", "Input Prompt": "Hello", "Expected Output": "Hi" });
  await field(page, "Expected tool calls (optional)").pressSequentially("send_mail\nsend_mail\n");
  await page.locator("label", { hasText: "MaxWords" }).click();
  await page
    .getByRole("group", { name: "MaxWords" })
    .locator("details")
    .evaluate((details) => details.setAttribute("open", ""));
  await fill(page, { max: "12" });
  await press(page, "Create");
  await shows(figure(page, "Never run"), "1");

  const fields = `key input history { role content } variables toolResults context judgeModelId tags metadata mustPass
    expectedToolCalls { name arguments } metrics { name threshold options }`;
  const stored = async () =>
    (await api.graphql(`{ target(id: "${id}") { testCases { nodes { ${fields} } } } }`)).target.testCases.nodes;
  expect(await stored()).toMatchObject([
    {
      judgeModelId: model.id,
      expectedToolCalls: [{ name: "send_mail" }, { name: "send_mail" }],
      metrics: [{ name: "ToolCorrectness" }, { name: "MaxWords", threshold: null, options: { max: 12 } }],
    },
  ]);

  await addCases(api, { targetId: id }, [
    {
      name: "Rich",
      history: [{ role: "user", content: "Earlier" }],
      variables: { plan: "pro" },
      toolResults: { find: null },
      context: ["One fact\nover two lines"],
      expectedToolCalls: [{ name: "find", arguments: { id: 1 } }],
      metrics: [{ name: "Contains", threshold: 0, options: { value: "a\nb" } }],
      tags: ["a, b"],
      metadata: { source: "ticket" },
      mustPass: true,
    },
  ]);
  const before = await stored();
  await chooseFromMenu(page, "Rich", "Edit");
  await fill(page, { "Test Name": "Renamed" });
  await press(page, "Save");
  await shows(row(page, "Renamed"), "Must pass");
  expect(await stored()).toEqual(before);
});
