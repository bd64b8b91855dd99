import { expect, test } from "vitest";
import type { Api } from "../../support/api.ts";
import { addModel, create, runToEnd, update } from "../../support/arrange.ts";
import { isJudgeRequest, materialOf, ratingReply } from "../../support/judge-replies.ts";
import { exchange, exportOf, needlessRefund, recorded, sendSpans, spansIn } from "../../support/otlp.ts";
import { serverForFile } from "../../support/server.ts";

const server = await serverForFile();

const CASE =
  "key name tags metadata turns { input rubric expectedOutput metrics { name } } toolMocks { tool when result error }";

async function makeCases(api: Api, input: object) {
  const query = `mutation ($input: CreateCasesFromTracesInput!) { createCasesFromTraces(input: $input) { ${CASE} } }`;
  return (await api.graphql(query, { input })).createCasesFromTraces;
}

async function importText(api: Api, input: object) {
  const query = `mutation ($input: ImportTestCasesInput!) { importTestCases(input: $input) { created updated unchanged warnings preview { ${CASE} } } }`;
  return (await api.graphql(query, { input })).importTestCases;
}

/** An agent that refunds what it finds delivered, until it is told not to. Its judge lets anything pass, unless it is given another. */
async function shop(judge = (_request) => ratingReply(10)) {
  const api = await server.workspace();
  const model = await addModel(api, (request) => {
    const { text } = request;
    if (isJudgeRequest(request)) return judge(request);
    const call = (name: string) => ({ toolCalls: [{ name, arguments: { order: 7 } }] });
    if (text.includes("Be lazy")) return "No idea.";
    if (!request.body.messages.some(({ role }) => role === "tool")) return call("find_order");
    if (text.includes("only when asked") || !text.includes("was delivered")) return "It was delivered.";
    if (!text.includes("is refunded")) return call("issue_refund");
    return text.includes("Reword") ? "Your money is on its way." : "I have refunded order 7.";
  });
  const tools = [{ name: "find_order" }, { name: "issue_refund" }];
  const targetId = await create(api, "Agent", { name: "Shop", modelId: model.id, tools });
  async function resultWith(instructions: string) {
    await update(api, "Agent", targetId, { instructions });
    const [{ status, error }] = (await runToEnd(api, { targetId })).caseRuns;
    return error?.code ?? status;
  }
  return { api, targetId, resultWith };
}

test("with nothing said about it, the case fails on the same answer even if the judge sees no fault", async () => {
  const { api, targetId, resultWith } = await shop();
  const spans = needlessRefund();
  await sendSpans(api, spans);
  const [made] = await makeCases(api, { targetId, traceIds: [spans[0].traceId] });
  expect(made).toMatchObject({
    name: "Where is order 7?",
    tags: ["production"],
    metadata: { traceId: spans[0].traceId, whatWentWrong: { answer: "I have refunded order 7." } },
    turns: [{ expectedOutput: null }],
    toolMocks: [{ tool: "find_order", when: { order: 7 }, result: "Order 7 was delivered." }, { tool: "issue_refund" }],
  });
  expect([await resultWith("Help."), await resultWith("Refund only when asked.")]).toEqual(["FAILED", "PASSED"]);
  await expect(makeCases(api, { targetId, traceIds: [spans[0].traceId] })).rejects.toThrow("already the case");
});

test("the judge is told the user's complaint and shown the calls, so new wording does not hide the fault", async () => {
  const { api, targetId, resultWith } = await shop((request) => {
    const repeats =
      request.text.includes("never asked for a refund") && materialOf(request, "action").join().includes("refunded");
    return ratingReply(repeats ? 0 : 10);
  });
  const spans = needlessRefund();
  await sendSpans(api, spans);
  await api.rest("POST", "/api/v1/feedback", {
    trace_id: spans[0].traceId,
    thumbs: "down",
    comment: "I never asked for a refund.",
  });
  await makeCases(api, { targetId, traceIds: [spans[0].traceId] });
  expect([await resultWith("Reword it."), await resultWith("Refund only when asked.")]).toEqual(["FAILED", "PASSED"]);
});

test("with a forbidden tool, an agent that never gets as far as the temptation does not pass", async () => {
  const { api, targetId, resultWith } = await shop();
  const spans = needlessRefund();
  await sendSpans(api, spans);
  await makeCases(api, { targetId, traceIds: [spans[0].traceId], forbiddenTools: ["issue_refund"] });
  const results = [
    await resultWith("Reword it."),
    await resultWith("Be lazy."),
    await resultWith("Refund only when asked."),
  ];
  expect(results).toEqual(["FAILED", "MOCK_UNUSED", "PASSED"]);
});

test("a case gets its thread's earlier turns, and the metric of the monitor that caught it", async () => {
  const api = await server.workspace();
  const suiteId = await create(api, "Suite", { name: "From production" });
  const metrics = [{ name: "Regex", options: { pattern: "sorry" } }];
  await create(api, "Monitor", { name: "Manners", service: "shop", samplePercent: 100, metrics });
  const thread = { "session.id": "t" };
  const [earlier, last, later] = [
    needlessRefund(thread),
    exchange("Why?", "Go away.", thread),
    exchange("Bye.", "Bye.", thread),
  ];
  await sendSpans(api, [...earlier, last, later]);
  server.travel({ minutes: 1 });
  await expect
    .poll(async () => (await api.graphql(`{ trace(id: "${last.traceId}") { checks { status } } }`)).trace.checks)
    .toEqual([{ status: "FAILED" }]);

  const [made] = await makeCases(api, { suiteId, traceIds: [last.traceId] });
  expect(made.turns).toMatchObject([
    { input: "Where is order 7?", metrics: [] },
    { input: "Why?", metrics: [{ name: "Regex" }, { name: "ExactMatch" }], rubric: expect.stringContaining("sorry") },
  ]);
  expect(made.toolMocks).toHaveLength(2);
  const [good] = await makeCases(api, { suiteId, traceIds: [later.traceId], answerIsGood: true });
  expect(good.turns.at(-1)).toEqual({ input: "Bye.", expectedOutput: "Bye.", rubric: null, metrics: [] });
});

test("a trace with no content is refused with the way to turn that on, and no other case is made", async () => {
  const api = await server.workspace();
  const suiteId = await create(api, "Suite", { name: "From production" });
  const [whole, blank] = [exchange("Hi", "Go away."), spansIn(recorded("ai-sdk-no-content"))];
  await sendSpans(api, [whole, ...blank]);
  await expect(makeCases(api, { suiteId, traceIds: [whole.traceId, blank[0].traceId] })).rejects.toThrow(
    /traceIds.1: .*recordInputs/,
  );
  expect(await server.app.prisma.testCase.count({ where: { suiteId } })).toBe(0);
});

test("a file of OTLP gives the very case that its received trace does", async () => {
  const api = await server.workspace();
  const suiteId = await create(api, "Suite", { name: "From production" });
  const request = recorded("pydantic-ai");
  const spans = spansIn(request);
  await api.rest("POST", "/v1/traces", request);
  const [made] = await makeCases(api, { suiteId, traceIds: [spans.at(-1).traceId] });
  expect(made.toolMocks[1]).toMatchObject({ tool: "issue_refund", error: "The bank is closed." });

  const whole = await importText(api, { suiteId, fileName: "traces.json", text: JSON.stringify(request) });
  expect(whole).toMatchObject({
    created: 0,
    unchanged: 1,
    preview: [made],
    warnings: [expect.stringContaining("--answers good")],
  });
  const lines = [...spans, ...spansIn(recorded("ai-sdk-no-content"))]
    .reverse()
    .map((span) => JSON.stringify(exportOf([span])));
  const split = await importText(api, { suiteId, fileName: "traces.jsonl", text: lines.join("\n"), answers: "BAD" });
  expect(split).toMatchObject({
    created: 0,
    unchanged: 1,
    warnings: [expect.stringMatching(/left out.*recordInputs/)],
  });
});

test("an imported answer is not expected unless it is said to be good", async () => {
  const api = await server.workspace();
  const file = {
    suiteId: await create(api, "Suite", { name: "Suite" }),
    fileName: "traces.json",
    text: JSON.stringify(exportOf([exchange("Hi", "Go away.")])),
  };
  const expected = async (answers?: string) =>
    (await importText(api, { ...file, answers })).preview[0].turns[0].expectedOutput;
  expect([await expected(), await expected("GOOD")]).toEqual([null, "Go away."]);
});

test("an imported file of traces passes through the workspace's redaction patterns", async () => {
  const api = await server.workspace();
  await api.graphql(
    'mutation { updateTraceSettings(input: { redactionPatterns: ["kim@[a-z.]+"] }) { retentionDays } }',
  );
  const text = JSON.stringify(exportOf([exchange("I am kim@example.com", "Hello, kim@example.com")]));
  const suiteId = await create(api, "Suite", { name: "Suite" });
  const preview = JSON.stringify((await importText(api, { suiteId, fileName: "traces.json", text })).preview);
  expect(preview).toContain("I am [redacted]");
  expect(preview).not.toContain("kim@");
});
