import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { applyRetention } from "../../server/worker/retention.ts";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, create, runToEnd, update } from "../support/arrange.ts";
import { serverForFile, startServer } from "../support/server.ts";

const server = await serverForFile();

async function runIds(api: Api) {
  const { runs } = await api.graphql("{ runs { nodes { id } } }");
  return runs.nodes.map(({ id }) => id).reverse();
}

async function daysLater(days: number) {
  server.travel({ days });
  await applyRetention(server.app, 30);
}

async function testedAgent() {
  const api = await server.workspace();
  const agent = await addHttpAgent(api, () => "OK");
  await addCases(api, { targetId: agent.id });
  return { api, agent, run: async (input: object = { targetId: agent.id }) => runToEnd(api, input) };
}

test("runs are deleted once they are past the period, apart from the evidence", async () => {
  const { api, run } = await testedAgent();
  const [first, second] = [await run(), await run()];
  await daysLater(29);
  expect(await runIds(api)).toEqual([first.id, second.id]);
  await daysLater(2);
  expect(await runIds(api)).toEqual([second.id]);
  expect((await api.graphql("{ coverage { targets { status } } }")).coverage.targets).toEqual([{ status: "PASSING" }]);
  await daysLater(1000);
  expect(await runIds(api)).toEqual([second.id]);
});

test("a run with a review is kept", async () => {
  const { api, run } = await testedAgent();
  const [reviewed, , newest] = [await run(), await run(), await run()];
  await create(api, "Review", { caseRunId: reviewed.caseRuns[0].id, passed: false });
  await daysLater(400);
  expect(await runIds(api)).toEqual([reviewed.id, newest.id]);
});

test("a label's baseline is kept if an older run would take its place, and only then", async () => {
  const { api, agent, run } = await testedAgent();
  const on = (branch: string, commit: string) => run({ targetId: agent.id, labels: { branch, commit } });
  const reviewed = await on("main", "a");
  await create(api, "Review", { caseRunId: reviewed.caseRuns[0].id, passed: true });
  const [, baseline, , newest] = [await on("main", "b"), await on("main", "c"), await on("x", "d"), await on("y", "e")];
  await daysLater(60);
  expect(await runIds(api)).toEqual([reviewed.id, baseline.id, newest.id]);
});

test("the evidence for an earlier version is kept for as long as a rollback could use it", async () => {
  const { api, agent, run } = await testedAgent();
  const earlier = await run();
  await update(api, "Agent", agent.id, { revision: "second" });
  const live = await run();
  await daysLater(60);
  expect(await runIds(api)).toEqual([earlier.id, live.id]);
  await daysLater(31);
  expect(await runIds(api)).toEqual([live.id]);
});

test("a suite's failing evidence is kept, so that an older pass cannot take its place", async () => {
  const { api, agent, run } = await testedAgent();
  const suiteId = await create(api, "Suite", { name: "Gate", targetId: agent.id });
  const [testCaseId] = await addCases(api, { suiteId });
  const passed = await run({ suiteId });
  await create(api, "Review", { caseRunId: passed.caseRuns[0].id, passed: true });
  agent.script(() => "No");
  const [, failed, single] = [await run({ suiteId }), await run({ suiteId }), await run({ testCaseId })];
  await daysLater(60);
  expect(await runIds(api)).toEqual([passed.id, failed.id, single.id]);
  const { suite } = await api.graphql("query ($suiteId: ID!) { suite(id: $suiteId) { evidence { standing } } }", {
    suiteId,
  });
  expect(suite.evidence.standing).toBe("FAILED");
});

test("retention changes no standing, whatever was run, reviewed and edited", async () => {
  const step = fc.record({
    of: fc.constantFrom("suite", "suite", "suite's case", "target"),
    passes: fc.boolean(),
    trials: fc.constantFrom(1, 3),
    isReviewed: fc.boolean(),
    revision: fc.constantFrom(null, null, null, "first", "second"),
  });
  const run = (passes: boolean, trials: number, isReviewed = false) => ({
    of: "suite",
    passes,
    trials,
    isReviewed,
    revision: null,
  });
  const hiddenFailure = [run(true, 3, true), run(false, 3), run(false, 1)];
  const forgottenChange = [run(true, 3), { ...run(true, 1), of: "suite's case", revision: "second" }];

  const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 5 }), async (steps) => {
    const { api, agent } = await testedAgent();
    const suiteId = await create(api, "Suite", { name: "Gate", targetId: agent.id, trials: 3 });
    const [testCaseId] = await addCases(api, { suiteId });
    const subjects = { suite: { suiteId }, "suite's case": { testCaseId }, target: { targetId: agent.id } };
    for (const { of, passes, trials, isReviewed, revision } of steps) {
      if (revision) await update(api, "Agent", agent.id, { revision });
      agent.script(() => (passes ? "OK" : "No"));
      const { caseRuns } = await runToEnd(api, { ...subjects[of], trials });
      if (isReviewed) await create(api, "Review", { caseRunId: caseRuns[0].id, passed: true });
    }
    const counts = "testCounts { passing failing neverRun }";
    const evidence = "evidence { standing run { id } }";
    const standings = `{ suites { nodes { ${evidence} ${counts} target { ${counts} testCases { nodes { ${evidence} } } } } } }`;
    for (const days of [40, 60]) {
      server.travel({ days });
      const before = await api.graphql(standings);
      await applyRetention(server.app, 30);
      expect(await api.graphql(standings)).toEqual(before);
    }
  });
  await fc.assert(property, {
    seed: 13,
    numRuns: 8,
    examples: [[hiddenFailure], [forgottenChange]],
    endOnFailure: true,
  });
});

test("a worker applies PROOFRUN_RETENTION_DAYS as it starts", async () => {
  const own = await startServer();
  onTestFinished(own.stop);
  const agent = await addHttpAgent(own.admin, () => "OK");
  await addCases(own.admin, { targetId: agent.id });
  own.travel({ days: -3 });
  await runToEnd(own.admin, { targetId: agent.id });
  const newest = await runToEnd(own.admin, { targetId: agent.id });

  const worker = await startServer({ ...own.settings, PROOFRUN_RETENTION_DAYS: "2" }, { api: false });
  onTestFinished(worker.stop);
  await expect.poll(() => runIds(own.admin)).toEqual([newest.id]);
});
