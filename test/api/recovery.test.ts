// Each test plays a worker by hand up to the moment of a fault, and then lets a real one take over.
import { randomUUID } from "node:crypto";
import { describe, expect, it, onTestFinished } from "vitest";
import { inviteWorker } from "../../server/domain/results/runs/lane.ts";
import { newTrail } from "../../server/engine/generation/trail.ts";
import { createChatClient } from "../../server/engine/providers/client.ts";
import { claimCaseRuns } from "../../server/worker/case-runs/claim.ts";
import { createRecorder } from "../../server/worker/case-runs/recorder.ts";
import { takeBack } from "../../server/worker/case-runs/take-back.ts";
import { announcePresence, rollCall } from "../../server/worker/presence.ts";
import { startWorker } from "../../server/worker/worker.ts";
import { addCases, addHttpAgent, addModel, create, finished, readRun, startRun } from "../support/arrange.ts";
import { modelError } from "../support/model-server.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile({}, { worker: false });
const { app } = server;
const record = createRecorder(app, () => false);
const answer = { ...newTrail(), output: "OK, as stored", latencyMs: 1 };

async function realWorker(shared = app) {
  onTestFinished((await startWorker(shared)).stop);
}

async function queuedRun(size = 1) {
  const api = await server.workspace();
  const agent = await addHttpAgent(api, () => "OK");
  await addCases(api, { targetId: agent.id }, Array(size).fill({}));
  const id = await startRun(api, { targetId: agent.id });
  const { lane } = await app.prisma.caseRun.findFirstOrThrow({ where: { runId: id } });
  const claimAs = (workerId: string) => claimCaseRuns(app.pool, workerId, lane, size, app.now());
  return { api, agent, id, lane, claimAs };
}

/** A run of one case, claimed by a worker that does only what the test does for it. */
async function claimedRun() {
  const [run, presence] = [await queuedRun(), await announcePresence(app)];
  onTestFinished(presence.stop);
  const claim = async () => {
    const [{ id, runId, attempt }] = await run.claimAs(presence.workerId);
    return { id, runId, attempt };
  };
  return { ...run, claim: await claim(), claimAgain: claim, die: presence.stop };
}

describe("a result", () => {
  it("is counted once when it is written twice", async () => {
    const { api, id, claim } = await claimedRun();
    expect(await record({ ...claim, status: "PASSED" })).toBe(true);
    expect(await record({ ...claim, status: "PASSED" })).toBe(false);
    expect(await finished(api, id)).toMatchObject({ status: "PASSED", counts: { total: 1, passed: 1 } });
  });

  it("that comes late never overwrites a final one", async () => {
    const { api, id, claim } = await claimedRun();
    await api.graphql("mutation ($id: ID!) { cancelRun(id: $id) { id } }", { id });
    expect(await record({ ...claim, status: "PASSED", answer })).toBe(false);
    expect(await readRun(api, id)).toMatchObject({
      counts: { passed: 0, cancelled: 1 },
      caseRuns: [{ status: "CANCELLED", output: null }],
    });
  });

  it("is refused under a claim that was taken back, even in one commit with the claim that replaced it", async () => {
    const { api, id, claim, claimAgain } = await claimedRun();
    await takeBack(app, [claim]);
    const newer = await claimAgain();
    const writes = [record({ ...claim, status: "FAILED" }), record({ ...newer, status: "PASSED" })];
    expect(await Promise.all(writes)).toEqual([false, true]);
    expect(await finished(api, id)).toMatchObject({ counts: { passed: 1, failed: 0 } });
  });

  it("is made once when its job runs many times, on two workers", async () => {
    const { api, agent, id, lane } = await queuedRun(40);
    for (let copy = 0; copy < 10; copy++) await inviteWorker(app.prisma, lane);
    await Promise.all([realWorker(), realWorker()]);
    expect(await finished(api, id)).toMatchObject({ counts: { total: 40, passed: 40 } });
    expect(agent.requests).toHaveLength(40);
  });
});

describe("after its worker dies, a case run", () => {
  it("is judged on its stored answer, without a second call", async () => {
    const { api, agent, id, claim, die } = await claimedRun();
    await record({ ...claim, status: "RUNNING", callStarted: true });
    await record({ ...claim, status: "RUNNING", answer });
    await Promise.all([die(), realWorker()]);
    expect((await finished(api, id)).caseRuns).toMatchObject([{ status: "PASSED", output: answer.output }]);
    expect(agent.requests).toEqual([]);
  });

  it("is OUTCOME_UNKNOWN if a call that is not safe to repeat had begun", async () => {
    const { api, agent, id, claim, die } = await claimedRun();
    await record({ ...claim, status: "RUNNING", callStarted: true });
    await Promise.all([die(), realWorker()]);
    expect((await finished(api, id)).caseRuns).toMatchObject([{ error: { code: "OUTCOME_UNKNOWN" } }]);
    expect(agent.requests).toEqual([]);
  });

  it("is run from the start if that call had not begun", async () => {
    const { api, agent, id, die } = await claimedRun();
    await Promise.all([die(), realWorker()]);
    expect(await finished(api, id)).toMatchObject({ status: "PASSED" });
    expect(agent.requests).toHaveLength(1);
  });

  it("is given up on when that has happened 50 times", async () => {
    const { api, id, claim, die } = await claimedRun();
    await app.prisma.caseRun.update({ where: { id: claim.id }, data: { attempt: 50 } });
    await die();
    expect((await finished(api, id)).caseRuns).toMatchObject([
      { error: { code: "INTERNAL", message: expect.stringContaining("50 times") } },
    ]);
  });
});

describe("a worker", () => {
  it("gives back a claim that it never heard of", async () => {
    const { api, id, claim } = await claimedRun();
    const before = (await app.prisma.worker.findMany()).map((worker) => worker.id);
    await realWorker();
    const { id: workerId } = await app.prisma.worker.findFirstOrThrow({ where: { id: { notIn: before } } });
    await app.prisma.caseRun.update({ where: { id: claim.id }, data: { workerId } });
    expect(await finished(api, id)).toMatchObject({ status: "PASSED" });
  });

  it("that was given up on can claim nothing", async () => {
    expect(await (await queuedRun()).claimAs(randomUUID())).toEqual([]);
  });

  it("is not given up on for a long silence that nobody was there to hear, but for five missed roll calls", async () => {
    const call = rollCall(app);
    const { id } = await app.prisma.worker.create({
      data: { id: randomUUID(), poolIds: [], heartbeatAt: new Date(0) },
    });
    const isKnown = async () => (await app.prisma.worker.count({ where: { id } })) === 1;
    await call();
    expect(await isKnown()).toBe(true);
    for (let missed = 0; missed < 5; missed++) await call();
    expect(await isKnown()).toBe(false);
  });

  it("takes jobs although its first query for them failed", async () => {
    const { api, id } = await queuedRun();
    const logged: string[] = [];
    const warn = (_: unknown, message: string) => logged.push(message);
    await app.pool.query("alter table graphile_worker._private_tasks rename to away");
    await realWorker({ ...app, log: Object.assign(app.log.child({}), { warn }) });
    await expect.poll(() => logged.join()).toContain("Cannot take jobs");
    await app.pool.query("alter table graphile_worker.away rename to _private_tasks");
    expect(await finished(api, id)).toMatchObject({ status: "PASSED" });
  });
});

it.each([
  [429, "RATE_LIMITED"],
  [503, "MODEL_UNAVAILABLE"],
])("a run whose model answers %i says that it is %s, and passes once that is over", async (status, reason) => {
  const api = await server.workspace();
  const model = await addModel(api, () => modelError(status, "Not now."));
  const targetId = await create(api, "Agent", { name: "Patient", modelId: model.id });
  await addCases(api, { targetId });
  await realWorker({ ...app, chat: app.ledger.metered(createChatClient({ outbound: app.outbound })) });
  const id = await startRun(api, { targetId });
  await expect.poll(async () => (await readRun(api, id)).waitingReason).toBe(reason);
  model.script(() => "OK");
  expect(await finished(api, id)).toMatchObject({ status: "PASSED", waitingReason: null });
});

it("a run that is complete when it is made finishes with no worker", async () => {
  const { api, id } = await queuedRun(2);
  await api.graphql("mutation ($id: ID!) { cancelRun(id: $id) { id } }", { id });
  const { rescoreRun } = await api.graphql("mutation ($id: ID!) { rescoreRun(id: $id) { id } }", { id });
  expect(await finished(api, rescoreRun.id)).toMatchObject({ status: "ERRORED", counts: { pending: 0, errored: 2 } });
});
