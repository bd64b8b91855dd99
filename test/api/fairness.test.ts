// One workspace cannot hold up another.
import { describe, expect, it, onTestFinished } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, create, finished, readRun, runToEnd, startRun, update } from "../support/arrange.ts";
import { hang, startHttpServer } from "../support/http-server.ts";
import { holdWorkspaceLock } from "../support/locks.ts";
import { serverForFile } from "../support/server.ts";
import { addSuite, command, eventually, gate, readSuite } from "../support/suites.ts";

const [server, small] = await Promise.all([serverForFile(), serverForFile({ PROOFRUN_CONCURRENCY: "2" })]);

const times = <T>(count: number, make: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

async function instantRun(api: Api) {
  const agent = await addHttpAgent(api, () => "OK");
  await addCases(api, { targetId: agent.id });
  return startRun(api, { targetId: agent.id });
}

async function cancelledAtEnd(api: Api, targetId: string, cases = 1) {
  await addCases(api, { targetId }, Array(cases).fill({}));
  const id = await startRun(api, { targetId });
  onTestFinished(() => command(api, "cancelRun", id));
  return id;
}

async function addWebhook(api: Api, url: string) {
  const input = { name: "Runs", url, events: ["RUN_FINISHED"] };
  await api.graphql("mutation ($input: CreateWebhookInput!) { createWebhook(input: $input) { secret } }", { input });
}

describe("while a workspace is locked", () => {
  it("its waiting edits leave the connections to others, and all go through afterwards", async () => {
    const [busy, other] = await times(2, server.workspace);
    const { suiteId } = await addSuite(busy);
    const lock = await holdWorkspaceLock(server, busy);
    const edits = times(15, (index) => update(busy, "Suite", suiteId, { description: `Edit ${index}` }));
    await eventually(lock.waiting).toBeGreaterThan(1);

    expect((await other.rest("GET", "/readyz")).status).toBe(200);
    expect((await finished(other, await instantRun(other))).status).toBe("PASSED");
    await lock.release();
    expect(await edits).toHaveLength(15);
  });

  it("its due suites leave the worker to those of others", async () => {
    const [busy, other] = await times(2, server.workspace);
    const { targetId } = await addSuite(busy);
    const ids = await times(10, (index) => create(busy, "Suite", { name: `Nightly ${index}`, targetId }));
    await Promise.all(ids.map((suiteId) => addCases(busy, { suiteId })));
    const lock = await holdWorkspaceLock(server, busy);
    const schedule = (scheduleEnabled: boolean) =>
      server.app.prisma.suite.updateMany({ where: { id: { in: ids } }, data: { scheduleEnabled } });
    await schedule(true);
    onTestFinished(async () => void (await schedule(false)));
    await eventually(lock.waiting).toBeGreaterThan(0);

    const { suiteId } = await addSuite(other, { scheduleEnabled: true });
    await eventually(() => readSuite(other, suiteId, "evidence { standing }")).toEqual({
      evidence: { standing: "PASSING" },
    });
  });
});

it("webhooks that hang take only a share of the worker, and another workspace's is not kept waiting", async () => {
  const [stuck, other] = await times(2, server.workspace);
  const [hanging, prompt] = await Promise.all([startHttpServer(() => hang), startHttpServer(() => "Thanks")]);
  onTestFinished(async () => void (await Promise.all([hanging.close(), prompt.close()])));
  await times(30, () => addWebhook(stuck, hanging.url));
  await addWebhook(other, prompt.url);
  await instantRun(stuck);
  await eventually(() => hanging.requests.length).toBeGreaterThan(0);

  await instantRun(other);
  await eventually(() => prompt.requests.length).toBe(1);
  expect(hanging.requests.length).toBeLessThan(16);
});

describe("lanes", () => {
  it("let an instant case through behind 34 that hang", async () => {
    const [slow, other] = await times(2, server.workspace);
    const hanging = await startHttpServer(() => hang);
    onTestFinished(hanging.close);
    await times(34, async (index) =>
      cancelledAtEnd(slow, await create(slow, "Agent", { name: `Slow ${index}`, http: { url: hanging.url } }), 2),
    );
    await eventually(() => hanging.requests.length).toBeGreaterThanOrEqual(64);
    const id = await instantRun(other);
    await eventually(() => readRun(other, id)).toMatchObject({ status: "PASSED" });
  });

  it("take turns at a worker that has fewer slots than lanes, and a run says that it waits for one", async () => {
    const api = await small.workspace();
    const { open, opened } = gate();
    const long = await times(2, () => addHttpAgent(api, () => opened.then(() => "OK"), { concurrency: 1 }));
    const calls = () => long.reduce((sum, { requests }) => sum + requests.length, 0);
    for (const { id } of long) await cancelledAtEnd(api, id, 30);
    await eventually(calls).toBe(2);

    let callsBefore = 0;
    const late = await addHttpAgent(api, () => {
      callsBefore = calls();
      return "OK";
    });
    await addCases(api, { targetId: late.id });
    const id = await startRun(api, { targetId: late.id });
    const updates = api.subscribe("subscription ($id: ID!) { runUpdated(id: $id) { waitingReason } }", { id });
    for await (const { data } of updates) if (data.runUpdated.waitingReason === "WORKERS_BUSY") break;
    open();
    expect((await finished(api, id)).status).toBe("PASSED");
    expect(callsBefore).toBeLessThan(10);
  });

  it("keep no slot for a run that waits for a runner", async () => {
    const api = await small.workspace();
    const inCode = await create(api, "Agent", { name: "Shop", revision: "a1", code: { source: "./agent.ts" } });
    const waiting = await cancelledAtEnd(api, inCode, 8);
    await eventually(() => small.app.prisma.agentCall.count({ where: { runId: waiting } })).toBe(2);
    expect((await readRun(api, waiting)).waitingReason).toBe("NO_RUNNER");
    const agent = await addHttpAgent(api, () => "OK");
    await addCases(api, { targetId: agent.id }, [{}, {}, {}]);
    expect((await runToEnd(api, { targetId: agent.id })).status).toBe("PASSED");
  });
});
