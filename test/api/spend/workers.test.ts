import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, it } from "vitest";
import { addCases, addHttpAgent, finished, readRun, runToEnd, startRun, update } from "../../support/arrange.ts";
import { pairVerdict } from "../../support/pairwise.ts";
import { serverForFile, startServer } from "../../support/server.ts";
import { command, eventually, gate } from "../../support/suites.ts";
import { modelServer, suiteOf } from "../eval/suites.ts";
import { addAgent, codesOf, spend } from "./setup.ts";

const front = await serverForFile({}, { worker: false });
const workers = await Promise.all([1, 2, 3].map(() => startServer(front.settings, { api: false })));
afterAll(() => Promise.all(workers.map((worker) => worker.stop())));

function travel(minutes: number) {
  for (const each of [front, ...workers]) each.travel({ minutes });
}

/** Holds the first calls until `open`, and notes the most that were ever in flight. */
function watchedScript() {
  const { open, opened } = gate();
  const seen = { now: 0, most: 0 };
  async function script() {
    seen.most = Math.max(seen.most, ++seen.now);
    await opened.then(() => sleep(5));
    seen.now--;
    return "OK";
  }
  return { open, seen, script };
}

async function workersOn(runId: string) {
  const where = { runId, workerId: { not: null } };
  return (await front.app.prisma.caseRun.groupBy({ by: "workerId", where })).length;
}

describe("three workers", () => {
  it("keep to one maxInFlight between them", async () => {
    const api = await front.workspace();
    const { open, seen, script } = watchedScript();
    const { targetId } = await addAgent(api, 40, { concurrency: 4, maxInFlight: 5 }, script);
    const id = await startRun(api, { targetId });
    await eventually(async () => [await workersOn(id), seen.now]).toEqual([3, 5]);
    open();
    expect([(await finished(api, id)).status, seen.most]).toEqual(["PASSED", 5]);
  });

  it("pass a budget by no more than the calls in flight, and each still makes `concurrency` calls at once", async () => {
    const api = await front.workspace();
    const { open, seen, script } = watchedScript();
    const { model, targetId } = await addAgent(api, 80, { concurrency: 2, monthlyBudget: 20 }, script);
    const id = await startRun(api, { targetId });
    await eventually(() => seen.now).toBe(6);
    open();
    const run = await finished(api, id);

    const calls = model.requests.length;
    expect(calls).toBeGreaterThanOrEqual(20);
    expect(calls).toBeLessThanOrEqual(20 + 5);
    expect(run).toMatchObject({ status: "ERRORED", counts: { passed: calls, failed: 0, errored: 80 - calls } });
    expect(new Set(codesOf(run))).toEqual(new Set(["PASSED", "BUDGET_EXCEEDED"]));
    expect(await spend(api)).toMatchObject([{ calls, cost: calls }]);
  });

  it.each([
    ["requestsPerMinute", { requestsPerMinute: 5 }],
    // A call is expected to use the 1,000 tokens that it may write and a few more, and then does use 1,010.
    ["tokensPerMinute", { tokensPerMinute: 5500, parameters: { max_tokens: 1000 } }],
  ])("keep to one %s, say why the run waits, and go on a minute later", async (_, limit) => {
    const api = await front.workspace();
    const reply = { content: "OK", usage: { inputTokens: 10, outputTokens: 1000 } };
    const { model, targetId } = await addAgent(api, 9, { concurrency: 2, ...limit }, () => reply);
    const id = await startRun(api, { targetId });
    await eventually(() => readRun(api, id)).toMatchObject({ counts: { passed: 5 } });
    await eventually(() => front.app.prisma.run.count({ where: { id, rateLimitedUntil: { not: null } } })).toBe(1);
    expect(model.requests).toHaveLength(5);
    travel(1.1);
    expect((await finished(api, id)).status).toBe("PASSED");
  });

  it("let a call through that needs more than a minute's tokens", async () => {
    const api = await front.workspace();
    const { targetId } = await addAgent(api, 1, { tokensPerMinute: 1 });
    expect((await runToEnd(api, { targetId })).status).toBe("PASSED");
  });

  it("take up a limit that is lifted during a run, and leave no turn behind when one is cancelled", async () => {
    const api = await front.workspace();
    const { model, targetId } = await addAgent(api, 4, { concurrency: 4, requestsPerMinute: 1 });
    const waiting = () => front.app.prisma.modelTurn.count({ where: { modelId: model.id, startedAt: null } });
    const cancelled = await startRun(api, { targetId });
    await eventually(waiting).toBe(3);
    await command(api, "cancelRun", cancelled);
    await eventually(waiting).toBe(0);

    const id = await startRun(api, { targetId });
    await eventually(waiting).toBe(4);
    await update(api, "Model", model.id, { requestsPerMinute: null });
    expect((await finished(api, id)).status).toBe("PASSED");
  });

  it("keep to the limit of a suite file's own model", async () => {
    const api = await front.workspace();
    const { open, seen, script } = watchedScript();
    const models = { own: { baseUrl: (await modelServer(script)).url, maxInFlight: 2 } };
    const file = suiteOf({ model: "own" }, Array(12).fill("Hello"), { models });
    const query = "mutation ($file: JSON!) { runSuiteFile(input: { file: $file }) { run { id } } }";
    const { run } = (await api.graphql(query, { file })).runSuiteFile;
    await eventually(() => seen.now).toBe(2);
    open();
    expect([(await finished(api, run.id)).status, seen.most]).toEqual(["PASSED", 2]);
  });

  it("keep to the limit of a judge that a pairwise judging brings along", async () => {
    const api = await front.workspace();
    const { open, seen, script } = watchedScript();
    const { id: targetId } = await addHttpAgent(api, () => `OK ${crypto.randomUUID()}`);
    await addCases(api, { targetId }, [{}, {}]);
    const [baseline, candidate] = [await runToEnd(api, { targetId }), await runToEnd(api, { targetId })];
    const { url } = await modelServer(() => script().then(() => pairVerdict("tie")));
    const judge = { name: "Own", model: "own", baseUrl: url, maxInFlight: 1 };
    const query = "mutation ($input: StartPairwiseInput!) { startPairwise(input: $input) { id } }";
    const input = { baselineId: baseline.id, candidateId: candidate.id, judge };
    const { id } = (await api.graphql(query, { input })).startPairwise;
    await eventually(() => seen.now).toBeGreaterThan(0);
    open();
    expect([(await finished(api, id)).status, seen.most]).toEqual(["PASSED", 1]);
  });
});
