import { describe, expect, it, onTestFinished, vi } from "vitest";
import { announceBudgets } from "../../../server/domain/spend/budgets.ts";
import {
  addCases,
  addHttpAgent,
  addModel,
  create,
  finished,
  runToEnd,
  startRun,
  update,
} from "../../support/arrange.ts";
import { startHttpServer } from "../../support/http-server.ts";
import { hang, inTurn, modelError } from "../../support/model-server.ts";
import { serverForFile } from "../../support/server.ts";
import { addSuite, command, eventually, readSuite } from "../../support/suites.ts";
import { modelServer, suiteOf } from "../eval/suites.ts";
import { addAgent, codesOf, gateOf, PRICES, spend } from "./setup.ts";

const server = await serverForFile();
const START_RUN = "mutation ($input: StartRunInput!) { startRun(input: $input) { id } }";
const RUN_FILE = `mutation ($input: RunSuiteFileInput!) {
  runSuiteFile(input: $input) { run { id } experiment { id variants { run { id } } } } }`;

describe("the ledger", () => {
  it("books each call under its model and purpose, for its own workspace and for Prometheus", async () => {
    const api = await server.workspace();
    const { targetId } = await addAgent(api, 2, { name: "Answering" });
    const judge = await addModel(api, () => "No verdict.", { name: "Judging" });
    const user = await addModel(api, inTurn("Hello", "###STOP###"), { name: "Playing", ...PRICES });
    const talk = { input: undefined, user: { goal: "Be greeted.", model: user.id } };
    await addCases(api, { targetId }, [
      { ...talk, name: "Talk", metrics: [{ name: "GEval" }], judgeModelId: judge.id },
    ]);
    await runToEnd(api, { targetId });

    const judged = judge.requests.length;
    expect(await spend(api)).toMatchObject([
      { modelName: "Answering", purpose: "TARGET", calls: 3, inputTokens: 30, outputTokens: 15, cost: 3 },
      { modelName: "Playing", purpose: "SIMULATED_USER", calls: 2, cost: 2 },
      { modelName: "Judging", purpose: "JUDGE", calls: judged, unpricedCalls: judged, cost: 0 },
    ]);
    const day = server.app.now().toISOString().slice(0, 10);
    expect(await spend(api, ["DAY"])).toMatchObject([{ day, modelName: null, calls: 5 + judged, cost: 5 }]);
    expect(await spend(await server.workspace())).toEqual([]);
    expect((await server.admin.rest("GET", "/metrics")).text).toMatch(
      /^proofrun_spend_cost_total\{workspace="[^"]+",model="Answering",purpose="TARGET"\} 3$/m,
    );
    const appInProduction = await server.admin.withScopes(["trace:send"]);
    expect((await appInProduction.rest("GET", "/metrics")).text).not.toContain("proofrun_spend");
  });

  it("counts a refused attempt as free, and estimates one that was interrupted", async () => {
    const api = await server.workspace();
    const { model, targetId } = await addAgent(api, 1, {}, inTurn(modelError(503, "Not now."), hang));
    const id = await startRun(api, { targetId });
    await eventually(() => model.requests.length).toBe(2);
    await command(api, "cancelRun", id);
    const inputTokens = Math.ceil(model.requests[1].text.length / 4);
    await eventually(() => spend(api)).toMatchObject([
      { calls: 2, estimatedCalls: 1, inputTokens, outputTokens: 0, cost: expect.closeTo(inputTokens * 0.05) },
    ]);
  });

  it("asks the database nothing for each call to a model that has no limits", async () => {
    const api = await server.workspace();
    const { targetId } = await addAgent(api, 40, { concurrency: 8 });
    const query = vi.spyOn(Object.getPrototypeOf(server.app.pool), "query");
    onTestFinished(() => query.mockRestore());
    await runToEnd(api, { targetId });
    const reads = query.mock.calls.filter(([text]) =>
      /from (models|spend|account_spend|model_turns)\b/.test(String(text)),
    );
    expect(reads).toHaveLength(1);
  });

  it("refuses days that it cannot read", async () => {
    const api = await server.workspace();
    const refusal = (days: string) => api.refusal(`{ spend(${days}) { cost } }`);
    expect(await refusal('from: "31/01/2027"')).toMatchObject({ field: "from", code: "BAD_USER_INPUT" });
    expect((await refusal('from: "2027-02-01", to: "2027-01-01"')).message).toContain("Must not be after");
    expect((await refusal('from: "2020-01-01", to: "2027-01-01"')).message).toContain("At most 366 days");
  });
});

describe("a maximum cost", () => {
  it("stops a suite's run short of a pass, although enough had passed, until a retry does the rest", async () => {
    const api = await server.workspace();
    const { model, suiteId } = await addSuite(api, { passThreshold: 50 }, Array(5).fill({}));
    await update(api, "Model", model.id, { ...PRICES, concurrency: 1 });
    await update(api, "Suite", suiteId, { maxCost: 4 });
    const run = await runToEnd(api, { suiteId });

    expect(codesOf(run)).toEqual([...Array(4).fill("PASSED"), "MAX_COST_REACHED"]);
    expect([run.status, model.requests.length]).toEqual(["ERRORED", 4]);
    expect(await gateOf(api, run.id)).toMatchObject({
      maxCost: 4,
      stoppedBy: "MAX_COST_REACHED",
      verdict: "INCONCLUSIVE",
    });
    expect(await readSuite(api, suiteId, "evidence { standing }")).toEqual({ evidence: { standing: "ERRORED" } });

    const retried = await finished(api, (await command(api, "retryRun", run.id)).id);
    expect([retried.status, model.requests.length]).toEqual(["PASSED", 5]);
  });

  it("leaves alone a run whose last call reaches it", async () => {
    const api = await server.workspace();
    const { targetId } = await addAgent(api, 3);
    expect(await runToEnd(api, { targetId, maxCost: 3 })).toMatchObject({ status: "PASSED" });
  });

  it("holds for a server that counts no tokens", async () => {
    const api = await server.workspace();
    const body = { choices: [{ message: { role: "assistant", content: "OK" }, finish_reason: "stop" }] };
    const { targetId } = await addAgent(api, 3, {}, () => ({ status: 200, body }));
    expect(codesOf(await runToEnd(api, { targetId, maxCost: 0.01 }))).toEqual([
      "PASSED",
      ...Array(2).fill("MAX_COST_REACHED"),
    ]);
  });

  it("refuses a model with no prices, and names it", async () => {
    const api = await server.workspace();
    const { targetId } = await addAgent(api, 1, { name: "Unpriced", outputPrice: null });
    expect(await api.refusal(START_RUN, { input: { targetId, maxCost: 1 } })).toMatchObject({
      field: "maxCost",
      message: expect.stringContaining('"Unpriced" has no prices'),
    });
  });

  it("counts what an agent behind a URL says that it spent", async () => {
    const api = await server.workspace();
    const reply = { body: { answer: "OK", usage: { input_tokens: 7, cost: 2 } } };
    const agent = await addHttpAgent(api, () => reply, { outputPath: "answer", usagePath: "usage", concurrency: 1 });
    await addCases(api, { targetId: agent.id }, Array(3).fill({}));
    await api.rest("POST", `/tests/agents/${agent.id}/test-cases/run`, { max_cost: 3 });
    await eventually(() => spend(api)).toMatchObject([{ modelName: "Behind a URL", purpose: "OWN_AGENT", cost: 4 }]);
    await eventually(async () => (await api.graphql("{ runs { nodes { stoppedBy } } }")).runs.nodes).toEqual([
      { stoppedBy: "MAX_COST_REACHED" },
    ]);
    expect(agent.requests).toHaveLength(2);
  });

  it("is shared by an experiment's variants, and one that finished first does not make it pass", async () => {
    const api = await server.workspace();
    const quick = await modelServer();
    const slow = await modelServer(() =>
      eventually(() => quick.requests.length)
        .toBe(3)
        .then(() => "OK"),
    );
    const spec = { ...PRICES, concurrency: 1 };
    const models = { quick: { ...spec, baseUrl: quick.url }, slow: { ...spec, baseUrl: slow.url } };
    const file = suiteOf({}, ["A", "B", "C"], { models, matrix: { model: ["quick", "slow"] }, maxCost: 4 });
    const { experiment } = (await api.graphql(RUN_FILE, { input: { file } })).runSuiteFile;
    const runs = await Promise.all(experiment.variants.map(({ run }) => finished(api, run.id)));

    expect(runs.map(({ status }) => status)).toEqual(["PASSED", "ERRORED"]);
    const read = await api.graphql("query ($id: ID!) { experiment(id: $id) { results { gate { verdict } } } }", {
      id: experiment.id,
    });
    expect(read.experiment.results.gate.verdict).toBe("INCONCLUSIVE");
  });
});

describe("a monthly budget", () => {
  it("needs prices", async () => {
    const api = await server.workspace();
    await expect(addModel(api, undefined, { monthlyBudget: 5 })).rejects.toThrow("has no prices");
  });

  it("is not lifted by publishing a file", async () => {
    const api = await server.workspace();
    const model = await addModel(api, undefined, { name: "scripted", ...PRICES, monthlyBudget: 5, maxInFlight: 2 });
    const file = suiteOf({ model: "scripted" }, ["OK"], {
      models: { scripted: { baseUrl: model.url, requestsPerMinute: 9 } },
    });
    await api.graphql("mutation ($file: JSON!) { publishSuiteFile(input: { file: $file }) { changed } }", { file });
    expect(
      (await api.graphql("{ models { nodes { monthlyBudget maxInFlight requestsPerMinute } } }")).models.nodes,
    ).toEqual([{ monthlyBudget: 5, maxInFlight: 2, requestsPerMinute: 9 }]);
  });

  it("warns once at 80%, stops calls at 100%, and starts afresh when raised and with the month", async () => {
    const api = await server.workspace();
    const receiver = await startHttpServer(() => "Thanks");
    onTestFinished(receiver.close);
    const input = { name: "Money", url: receiver.url, events: ["BUDGET_WARNING", "BUDGET_EXCEEDED"] };
    await api.graphql("mutation ($input: CreateWebhookInput!) { createWebhook(input: $input) { secret } }", { input });
    const told = () => receiver.requests.map(({ body }) => [body.type, body.data.spent]);
    const { model, targetId } = await addAgent(api, 4);

    await runToEnd(api, { targetId });
    await update(api, "Model", model.id, { monthlyBudget: 5 });
    await eventually(told).toEqual([["budget.warning", 4]]);
    const stopped = await runToEnd(api, { targetId });
    expect(codesOf(stopped)).toEqual(["PASSED", ...Array(3).fill("BUDGET_EXCEEDED")]);
    expect(await gateOf(api, stopped.id)).toMatchObject({ stoppedBy: "BUDGET_EXCEEDED", verdict: "INCONCLUSIVE" });
    await Promise.all([announceBudgets(server.app), announceBudgets(server.app)]);
    await eventually(told).toEqual([
      ["budget.warning", 4],
      ["budget.exceeded", 5],
    ]);

    const talker = await create(api, "Agent", { name: "Talker", modelId: (await addModel(api)).id });
    await addCases(api, { targetId: talker }, [{ input: undefined, user: { goal: "Be greeted.", model: model.id } }]);
    expect(codesOf(await runToEnd(api, { targetId: talker }))).toEqual(["BUDGET_EXCEEDED"]);

    await update(api, "Model", model.id, { monthlyBudget: 6 });
    expect((await runToEnd(api, { targetId })).counts.passed).toBe(1);
    server.travel({ days: 31 });
    expect((await runToEnd(api, { targetId })).status).toBe("PASSED");
  });
});
