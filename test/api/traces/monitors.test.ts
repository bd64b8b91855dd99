import { expect, onTestFinished, test } from "vitest";
import type { Api } from "../../support/api.ts";
import { addCases, addHttpAgent, addModel, create, finished, startRun } from "../../support/arrange.ts";
import { startHttpServer } from "../../support/http-server.ts";
import { materialOf, ratingReply } from "../../support/judge-replies.ts";
import { modelError } from "../../support/model-server.ts";
import { exchange, newTrace, sendSpans, user } from "../../support/otlp.ts";
import { serverForFile, startServer } from "../../support/server.ts";

// Early in a day, so that no test runs into the next.
const aheadMs = 86_400_000 - (Date.now() % 86_400_000) + 60_000;
const server = await serverForFile({}, { aheadMs });

const POLITE = [{ name: "GEval", options: { rubric: "The answer is polite." } }];
const NO_RUDENESS = [{ name: "Contains", options: { value: "Go away", negate: true } }];

const addMonitor = (api: Api, fields: object) =>
  create(api, "Monitor", { name: "Manners", service: "shop", samplePercent: 100, metrics: NO_RUDENESS, ...fields });

/** Sends a trace for each answer, and lets the time pass in which a late span could come. */
async function answered(api: Api, answers: string[]) {
  await sendSpans(
    api,
    answers.map((answer) => exchange("Hi", answer)),
  );
  server.travel({ minutes: 1 });
}

async function read(api: Api, id: string) {
  const counts = "passed failed errored passRate { value low high }";
  return (
    await api.graphql(`{ monitor(id: "${id}") { state fellAt costToday recent { ${counts} } trend { ${counts} } } }`)
  ).monitor;
}

async function caughtUp(id: string) {
  const { prisma } = server.app;
  const { workspaceId, service } = await prisma.monitor.findUnique({ where: { id } });
  const { receivedAt } = await prisma.trace.findFirst({
    where: { workspaceId, service },
    orderBy: { receivedAt: "desc" },
  });
  await expect
    .poll(() =>
      prisma.monitor.count({
        where: { id, checkedUntil: { gt: receivedAt }, checks: { none: { status: "RUNNING" } } },
      }),
    )
    .toBe(1);
}

test("a judge's verdicts make the pass rate. An app's error fails, and the judge's does not count", async () => {
  const api = await server.workspace();
  const judge = await addModel(api, (request) => {
    const [answer] = materialOf(request, "answer");
    return answer === "?" ? modelError(400, "No.") : ratingReply(answer === "Hello." ? 10 : 0, "It is rude.");
  });
  const id = await addMonitor(api, { metrics: POLITE, judgeModelId: judge.id });
  await sendSpans(api, [newTrace().chat([user("Crash")], [], { error: "Out of memory" }), newTrace().chat([], [])]);
  await sendSpans(api, [exchange("Hi", "Go away.")], "another service");
  await answered(api, ["Hello.", "Hello.", "Go away.", "?"]);
  await caughtUp(id);

  const passRate = { value: 50, low: expect.closeTo(15, 0), high: expect.closeTo(85, 0) };
  expect((await read(api, id)).trend).toEqual([{ passed: 2, failed: 2, errored: 1, passRate }]);
  const { traces } = await api.graphql(
    `{ traces(monitorId: "${id}", checked: FAILED) { nodes { input checks { scores { reason } } } } }`,
  );
  expect(traces.nodes).toEqual([
    { input: "Hi", checks: [{ scores: [{ reason: "It is rude." }] }] },
    { input: "Crash", checks: [{ scores: [] }] },
  ]);
  expect((await api.refusal(`mutation { deleteModel(id: "${judge.id}") }`)).message).toContain('monitor "Manners"');
});

test("metrics that need a case, a missing judge and a budget with no prices are refused", async () => {
  const api = await server.workspace();
  for (const name of ["GEval", "Contains", "ContextualRecall", "StatusCode"]) {
    await expect(addMonitor(api, { metrics: [{ name }] })).rejects.toThrow(`metrics.0.name: ${name} needs something`);
  }
  await expect(addMonitor(api, { metrics: POLITE })).rejects.toThrow("need a judge");
  const judgeModelId = (await addModel(api)).id;
  await expect(addMonitor(api, { metrics: POLITE, judgeModelId, dailyBudget: 1 })).rejects.toThrow("has no prices");
});

test("two workers keep to one sample, one daily limit and one budget, which start afresh the next day", async () => {
  const second = await startServer(server.settings, {
    api: false,
    aheadMs: server.app.now().getTime() - Date.now() + 60_000,
  });
  onTestFinished(second.stop);
  const api = await server.workspace();
  const reply = { content: ratingReply(10), usage: { inputTokens: 1_000_000, outputTokens: 0 } };
  const judge = await addModel(api, () => reply, { inputPrice: 1, outputPrice: 1, concurrency: 1 });
  const sampled = await addMonitor(api, { samplePercent: 20 });
  const limited = await addMonitor(api, { dailyLimit: 5 });
  const budgeted = await addMonitor(api, { metrics: POLITE, judgeModelId: judge.id, dailyBudget: 3 });
  await answered(api, Array(100).fill("Hello."));
  await Promise.all([sampled, limited, budgeted].map(caughtUp));

  // The chance of a sample of 20% being outside this is below one in a million.
  expect((await read(api, sampled)).recent.passed).toSatisfy((passed: number) => passed >= 3 && passed <= 42);
  expect(await read(api, limited)).toMatchObject({ state: "LIMIT_REACHED", recent: { passed: 5 } });
  const paid = judge.requests.length;
  // Each worker can have one call under way when the budget runs out.
  expect(paid).toBeOneOf([3, 4]);
  expect(await read(api, budgeted)).toMatchObject({
    state: "BUDGET_SPENT",
    costToday: paid,
    recent: { passed: paid, errored: 0 },
  });

  server.travel({ days: 1 });
  await answered(api, ["Hello."]);
  await Promise.all([limited, budgeted].map(caughtUp));
  expect((await read(api, limited)).trend).toMatchObject([{ passed: 5 }, { passed: 1 }]);
  expect(await read(api, budgeted)).toMatchObject({ state: "SCORING", costToday: 1 });
});

test("it waits while a test run of its workspace is under way, and then catches up", async () => {
  const [api, elsewhere] = [await server.workspace(), await server.workspace()];
  let answer = (_: string) => {};
  const held = new Promise<string>((resolve) => {
    answer = resolve;
  });
  const agent = await addHttpAgent(api, () => held);
  await addCases(api, { targetId: agent.id });
  const runId = await startRun(api, { targetId: agent.id });
  const [waiting, free] = [await addMonitor(api, {}), await addMonitor(elsewhere, {})];
  for (const each of [api, elsewhere]) await answered(each, ["Hello."]);
  await caughtUp(free);
  expect(await read(api, waiting)).toMatchObject({ state: "WAITING_FOR_RUNS", trend: [] });
  answer("OK");
  await finished(api, runId);
  await caughtUp(waiting);
  expect((await read(api, waiting)).recent.passed).toBe(1);
});

test("it does not wait for a run that has no runner, and stops at a budget that rounding falls just short of", async () => {
  const api = await server.workspace();
  const targetId = await create(api, "Agent", { name: "In code", code: { source: "./agent.ts" } });
  await addCases(api, { targetId }, [{}, {}]);
  const runId = await startRun(api, { targetId });
  onTestFinished(() => api.graphql(`mutation { cancelRun(id: "${runId}") { id } }`));
  const reply = { content: ratingReply(10), usage: { inputTokens: 1_000_000, outputTokens: 0 } };
  const judge = await addModel(api, () => reply, { inputPrice: 0.7, outputPrice: 0 });
  const id = await addMonitor(api, { metrics: POLITE, judgeModelId: judge.id, dailyBudget: 2.1 });
  await answered(api, Array(3).fill("Hello."));
  await caughtUp(id);
  expect(await read(api, id)).toMatchObject({ state: "BUDGET_SPENT", costToday: 0.7 + 0.7 + 0.7 });
});

test("a fall is told to webhooks once, and the trend outlives the traces", async () => {
  const api = await server.workspace();
  const receiver = await startHttpServer();
  onTestFinished(receiver.close);
  await api.graphql(
    `mutation { createWebhook(input: { name: "Alerts", url: "${receiver.url}", events: [MONITOR_FELL] }) { secret } }`,
  );
  const id = await addMonitor(api, { alertBelow: 80 });
  await sendSpans(
    api,
    Array.from({ length: 8 }, () => exchange("Hi", "Go away.", { "user.id": "kim" })),
  );
  server.travel({ minutes: 1 });
  await caughtUp(id);

  await expect.poll(() => receiver.requests.length).toBe(1);
  expect(receiver.requests[0].body).toMatchObject({
    type: "monitor.fell",
    text: expect.stringContaining("below 80%"),
    data: { id, alert_below: 80 },
  });
  expect(
    (await api.graphql("{ webhooks { nodes { deliveries { nodes { id } } } } }")).webhooks.nodes[0].deliveries.nodes,
  ).toHaveLength(1);
  await api.graphql('mutation { deleteTraces(userId: "kim") }');
  expect(await read(api, id)).toMatchObject({ fellAt: expect.any(String), trend: [{ failed: 8 }] });
});
