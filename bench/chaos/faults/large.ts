import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startModelServer } from "../../../test/support/model-server.ts";
import { withRig } from "../rig.ts";
import { type Scenario, seeded, until } from "../scenario.ts";
import { agentOnModel, outcomesOf, settle, startTrial, stateOf } from "../trial.ts";

const REPLIES = 64;
const ROUNDS = 30;

/** Replies as large as the limit allows, all at once, to a server with a heap of 1 GiB that is killed halfway. */
export const largeReplies: Scenario = () =>
  withRig({ database: "external", settings: { NODE_OPTIONS: "--max-old-space-size=1024" } }, async (rig) => {
    const message = { role: "assistant", content: "OK".padEnd(2 ** 23 - 1000, " and so on") };
    const body = Buffer.from(JSON.stringify({ choices: [{ index: 0, finish_reason: "stop", message }] }));
    const model = await startModelServer(() => ({ raw: (response) => response.end(body) }));
    rig.atStop(model.close);
    const trial = await startTrial(rig.api, await agentOnModel(rig.api, "Verbose", model.url, REPLIES), REPLIES);
    await until("half have passed", async () => (await stateOf(rig.api, trial)).counts.passed >= REPLIES / 2);
    assert.equal(model.requests.length, REPLIES, "A call was repeated before the kill");
    await rig.server.end("SIGKILL");
    await rig.spawnServer().listening();
    assert.deepEqual(outcomesOf(await settle(rig, trial)), ["PASSED"]);
    return [`${REPLIES} replies of 8 MiB passed; the kill repeated ${model.requests.length - REPLIES} calls`];
  });

/** The only run that uses some blobs is deleted just as another run with the same cases starts. */
export const sweptBlobs: Scenario = ({ seed }) =>
  withRig({ database: "external" }, async (rig) => {
    const { api, postgres } = rig;
    const random = seeded(seed);
    const model = await startModelServer();
    rig.atStop(model.close);
    const context = ["A passage that is long enough for a blob. ".repeat(50)];
    const remove = (id: string) => api.graphql("mutation ($id: ID!) { deleteTarget(id: $id) }", { id });
    const read = "query ($id: ID!) { run(id: $id) { caseRuns { nodes { status context } } } }";

    let previous: string | undefined;
    for (let round = 0; round < ROUNDS; round++) {
      const targetId = await agentOnModel(api, `Agent ${round}`, model.url, 1);
      const fields = { name: "Long", input: "Hello", context, expectedOutput: "OK", metrics: [{ name: "Contains" }] };
      await api.graphql("mutation ($input: CreateTestCasesInput!) { createTestCases(input: $input) { id } }", {
        input: { targetId, cases: [fields] },
      });
      const start = "mutation ($targetId: ID!) { startRun(input: { targetId: $targetId }) { id } }";
      const [{ startRun }] = await Promise.all([
        sleep(random(0, 60)).then(() => api.graphql(start, { targetId })),
        previous && remove(previous),
      ]);
      await until("the run has ended", async () => (await stateOf(api, startRun)).status !== "RUNNING");
      assert.deepEqual((await api.graphql(read, startRun)).run.caseRuns.nodes, [{ status: "PASSED", context }]);
      previous = targetId;
    }
    await remove(String(previous));
    await until("no blob is left", async () => (await postgres.query("select from blobs")).length === 0);
    return [`${ROUNDS} runs started as their blobs' last user was deleted; all read back whole, and no blob was left`];
  });
