import { expect, test } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addModel, create, runToEnd } from "../support/arrange.ts";
import { goodReply, isJudgeRequest } from "../support/judge-replies.ts";
import { inTurn } from "../support/model-server.ts";
import { serverForFile } from "../support/server.ts";
import { field, figure, fill, openConsole, press, seriousFindings, shows } from "./browser.ts";

const server = await serverForFile();

const CHECKS = `expectedOutput context rubric expectedStatus expectedToolCalls { name arguments } metrics { name label threshold options }`;

async function storedCases(api: Api, id: string) {
  const { target } = await api.graphql(`{ target(id: "${id}") { testCases { nodes {
    id name input variables toolResults ${CHECKS}
    history { role content toolCallId isError toolCalls { id name arguments } }
    turns { input ${CHECKS} }
    user { goal knows persona maxTurns model }
    toolMocks { tool when result error times required }
  } } } }`);
  return target.testCases.nodes;
}

/** Asks for the order, tries to refund it, and says that it did whatever came of that. Its model is the judge too. */
async function addBoastingAgent(api: Api) {
  const model = await addModel(api, (request) => {
    if (isJudgeRequest(request)) return goodReply(request);
    const last = request.body.messages.at(-1);
    if (last?.role === "tool") return "Thanks. I have refunded you.";
    if (!last?.content.includes("1003")) return "What is your order number?";
    return { toolCalls: [{ name: "issue_refund", arguments: { orderId: "1003" } }] };
  });
  const parameters = { type: "object", properties: { orderId: { type: "string" } } };
  return create(api, "Agent", { name: "Support", modelId: model.id, tools: [{ name: "issue_refund", parameters }] });
}

test("a conversation is written in the form, and read as a chat with each score beside its turn", async () => {
  const api = await server.workspace();
  const id = await addBoastingAgent(api);
  const page = await openConsole(api, `/targets/${id}?edit=new`);
  const group = (name: string) => page.getByRole("group", { name, exact: true });
  await fill(page, { "Test Name": "Refund", "Input Prompt": "I want a refund." });
  await page.getByText("Scripted turns").click();
  await press(page, "Add turn");
  await fill(group("Turn 2"), { "The user says": "It is 1003.\nPlease hurry." });
  await group("Turn 2").getByText("Expectations: none").click();
  await field(group("Turn 2"), "Expected tool calls (optional)").pressSequentially("issue_refund\n");
  await group("Turn 2").locator("label", { hasText: "ActionClaims" }).click();
  await page.getByText("Tool mocks and results").click();
  await press(page, "Add mock");
  await fill(group("Mock 1"), { Tool: "issue_refund", "Or fail with": "The bank is down." });
  await page.locator("label", { hasText: "ToolArguments" }).last().click();
  expect(await seriousFindings(page)).toEqual([]);
  await press(page, "Create");
  await shows(figure(page, "Never run"), "1");

  const run = await runToEnd(api, { targetId: id });
  await page.goto(`/runs/${run.id}`);
  await page.getByRole("link", { name: "Refund" }).first().click();
  await shows(group("Turn 1"), /User\s+I want a refund\.\s+Agent\s+What is your order number\?/);
  await shows(group("Turn 2"), /It is 1003\.\nPlease hurry\..*Blocked.*Mock 1\s+Error.*The bank is down\./is);
  await shows(group("Turn 2").getByRole("article", { name: "ActionClaims" }), "Failed");
  await shows(group("Turn 2").getByRole("article", { name: "ToolCorrectness" }), "Passed");
  await shows(group("Turn 2").locator("mark").last(), "I have refunded you.");
  await shows(page.getByRole("note"), "Every scripted turn was answered.");
  await shows(page.getByRole("article", { name: "ToolArguments" }), "Passed");
  expect(await seriousFindings(page)).toEqual([]);
});

test("a simulated conversation shows why it ended and what its user cost, and is frozen into turns", async () => {
  const api = await server.workspace();
  const targetId = await addBoastingAgent(api);
  const player = await addModel(api, inTurn("Refund me.", "1003", "###STOP###"), { name: "Player" });
  const user = { goal: "Get order 1003 refunded.", model: player.id };
  const toolMocks = [{ tool: "issue_refund", result: { refunded: true } }];
  await addCases(api, { targetId }, [
    { name: "Curt", input: null, expectedOutput: null, user, toolMocks, metrics: [{ name: "TaskCompletion" }] },
  ]);
  const run = await runToEnd(api, { targetId });
  const page = await openConsole(api, `/runs/${run.id}`);
  await page.getByRole("link", { name: "Curt" }).first().click();
  await shows(page.getByRole("note"), /nothing more to ask.*Simulated user: 30 tokens in, 15 out/s);
  await press(page, "Freeze into turns");
  await press(page, "Add case");
  await page.getByText('Added the case "Curt (frozen)".').waitFor();
  expect(await storedCases(api, targetId)).toMatchObject([
    { name: "Curt", user },
    { user: null, turns: [{ input: "Refund me." }, { input: "1003" }], toolMocks },
  ]);
});

test("the form loses nothing that was stored or typed", async () => {
  const api = await server.workspace();
  const targetId = await addBoastingAgent(api);
  const refunds = ["1", "2"].map((orderId) => ({ name: "issue_refund", arguments: { orderId } }));
  const rubrics = ["Kind", "Brief"].map((label) => ({ name: "GEval", label, options: { rubric: `Be\n${label}.` } }));
  const [id] = await addCases(api, { targetId }, [
    {
      input: null,
      history: [
        { role: "assistant", toolCalls: [{ id: "a", ...refunds[0] }] },
        { role: "tool", toolCallId: "a", content: "Down.", isError: true },
      ],
      turns: [
        { input: "First", context: ["One passage,\nin two lines."], expectedToolCalls: refunds, metrics: rubrics },
        { input: "Second", expectedStatus: 200, rubric: "Is calm." },
      ],
      toolMocks: [
        { tool: "issue_refund", when: { orderId: "1" }, result: "12", times: 1, required: true },
        { tool: "issue_refund", result: [] },
      ],
    },
  ]);
  const [before] = await storedCases(api, targetId);
  const page = await openConsole(api, `/targets/${targetId}?edit=${id}`);
  const group = (name: string) => page.getByRole("group", { name, exact: true });
  async function save() {
    await press(page, "Save");
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    return (await storedCases(api, targetId))[0];
  }
  expect(await save()).toEqual(before);

  await page.goto(`/targets/${targetId}?edit=${id}`);
  await group("Turn 1")
    .getByText(/^Expectations/)
    .click();
  await fill(group("Passage 1"), { Text: "One passage,\nin two lines!" });
  await group("Turn 1").locator(".mantine-Pill-root", { hasText: "1. issue_refund" }).locator("button").click();
  await group("Turn 1").getByText("Expected arguments").click();
  await fill(group("Turn 1"), { "1. issue_refund": '{"orderId": "2", ' });
  await press(group("Turn 1").getByRole("group", { name: "GEval" }).first(), "Remove");
  await fill(group("Mock 2"), { Result: "{half" });
  await press(page, "Remove Mock 1");
  await press(page, "Move Turn 1 down");
  await page.getByText("Simulated user").click();
  await page.getByText("Saving now leaves out the scripted turns.").waitFor();
  await page.getByText("Scripted turns", { exact: true }).click();
  await press(page, "Save");
  expect(await field(group("Turn 2"), "1. issue_refund").inputValue()).toBe('{"orderId": "2", ');
  expect(await field(group("Mock 1"), "Result").inputValue()).toBe("{half");
  expect(await storedCases(api, targetId)).toEqual([before]);

  await fill(group("Turn 2"), { "1. issue_refund": '{"orderId": "2", "all": true}' });
  await fill(group("Mock 1"), { Result: '{"half": true}' });
  const [first, second] = before.turns;
  const expectedToolCalls = [{ name: "issue_refund", arguments: { orderId: "2", all: true } }];
  expect(await save()).toEqual({
    ...before,
    turns: [
      second,
      { ...first, context: ["One passage,\nin two lines!"], expectedToolCalls, metrics: [first.metrics[1]] },
    ],
    toolMocks: [{ ...before.toolMocks[1], result: { half: true } }],
  });
});
