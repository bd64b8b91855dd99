// The runner's protocol, with the test in the runner's place.
import { expect, test } from "vitest";
import { NOTHING_KNOWN } from "../../server/engine/generation/agent-call.ts";
import type { Api } from "../support/api.ts";
import { addCases, create, finished, readRun, startRun, update } from "../support/arrange.ts";
import { serverForFile, startServer } from "../support/server.ts";

const server = await serverForFile();

const CLAIM = `mutation ($input: ClaimAgentCallsInput!) {
  claimAgentCalls(input: $input) { calls { key call } withdrawn }
}`;
const ANSWER = `mutation ($runner: String!, $key: String!, $outcome: JSON!) {
  answerAgentCall(runner: $runner, key: $key, outcome: $outcome)
}`;
const RUN_FILE = "mutation ($input: RunSuiteFileInput!) { runSuiteFile(input: $input) { run { id } } }";
const OK = { ...NOTHING_KNOWN, output: "OK" };

/** A stored agent with one case, and what a runner offers for it. */
async function codeAgent(api: Api, code: object = {}) {
  const targetId = await create(api, "Agent", {
    name: "Shop",
    revision: "a1",
    code: { source: "./agent.ts", ...code },
  });
  await addCases(api, { targetId });
  const query =
    "query ($id: ID!) { target(id: $id) { liveVersion { definition { ... on CodeAgentDefinition { code { signature } } } } } }";
  const { signature } = (await api.graphql(query, { id: targetId })).target.liveVersion.definition.code;
  return { targetId, signature, revision: "a1", concurrency: 1 };
}

function runnerFor(api: Api, agent: object, { runner = crypto.randomUUID(), runId = null } = {}) {
  const input = { runner, runId, agents: [agent] };
  const claim = async (holding: string[] = []) =>
    (await api.graphql(CLAIM, { input: { ...input, holding } })).claimAgentCalls;
  return {
    input,
    claim,
    async nextCall() {
      while (true) for (const call of (await claim()).calls) return call;
    },
    answer: async (key: string, outcome: object = OK) =>
      (await api.graphql(ANSWER, { runner, key, outcome })).answerAgentCall,
    detach: (holding: string[]) =>
      api.graphql(
        "mutation ($runner: String!, $holding: [String!]) { detachRunner(runner: $runner, holding: $holding) }",
        { runner, holding },
      ),
  };
}

async function untilWaiting(api: Api, id: string) {
  await expect.poll(async () => (await readRun(api, id)).waitingReason).toBe("NO_RUNNER");
}

test("a run waits for a runner of its revision and description, and says so", async () => {
  const api = await server.workspace();
  const agent = await codeAgent(api);
  const id = await startRun(api, { targetId: agent.targetId });
  await untilWaiting(api, id);
  for (const other of [{ revision: "b2" }, { revision: null }, { signature: "of another file" }]) {
    expect((await runnerFor(api, { ...agent, ...other }).claim()).calls).toEqual([]);
  }
  const { run } = await api.graphql("query ($id: ID!) { run(id: $id) { awaitedAgents { name revision } } }", { id });
  expect(run.awaitedAgents).toEqual([{ name: "Shop", revision: "a1" }]);

  const runner = runnerFor(api, agent);
  const { key, call } = await runner.nextCall();
  expect(JSON.stringify(call)).not.toMatch(/agent\.ts|OK/);
  expect(await runner.nextCall(), "A call whose reply was lost comes again").toMatchObject({ key });
  const toolCalls = [{ name: "search", arguments: {}, executed: true }];
  expect(await runner.answer(key, { ...OK, toolCalls, log: "Hm", latencyMs: 1500, unseen: true })).toBe(true);
  expect(await runner.answer(key, { ...OK, output: "Second thoughts" })).toBe(false);

  const { status, isolation, caseRuns } = await finished(api, id);
  expect([status, isolation, caseRuns[0].output]).toEqual(["PASSED", "GUARDED", "OK"]);
  const query =
    "query ($id: ID!) { caseRun(id: $id) { latencyMs logs { speaker text } toolCalls { executed } warnings { code } } }";
  const { caseRun } = await api.graphql(query, { id: caseRuns[0].id });
  expect(caseRun).toMatchObject({
    logs: [{ speaker: "Shop", text: "Hm" }],
    toolCalls: [{ executed: true }],
    warnings: [{ code: "NO_MODEL_CALL_SEEN" }],
  });
  expect(caseRun.latencyMs).toBeGreaterThanOrEqual(1500);
});

test("widening allowTools through the API reaches no runner, and makes results stale", async () => {
  const api = await server.workspace();
  const agent = await codeAgent(api);
  const runner = runnerFor(api, agent);
  const first = await startRun(api, { targetId: agent.targetId });
  await runner.answer((await runner.nextCall()).key);
  await finished(api, first);
  await update(api, "Agent", agent.targetId, { name: "Renamed", code: { source: "./agent.ts", concurrency: 9 } });
  expect((await readRun(api, first)).caseRuns[0].staleReason).toBeNull();

  await update(api, "Agent", agent.targetId, { code: { source: "./agent.ts", allowTools: ["*"] } });
  expect((await readRun(api, first)).caseRuns[0].staleReason).toBe("TARGET_CHANGED");
  await untilWaiting(api, await startRun(api, { targetId: agent.targetId }));
});

test("a lost runner's call is made again only if that is safe, or it was never begun", async () => {
  const api = await server.workspace();
  for (const [allowTools, ending] of [
    [[], "PASSED"],
    [["refund"], "OUTCOME_UNKNOWN"],
  ]) {
    const agent = await codeAgent(api, { allowTools });
    const id = await startRun(api, { targetId: agent.targetId });
    const [idle, lost, next] = [runnerFor(api, agent), runnerFor(api, agent), runnerFor(api, agent)];
    await idle.nextCall();
    await idle.detach([]);
    const { key } = await lost.nextCall();
    await lost.detach([key]);
    expect(await lost.answer(key)).toBe(false);
    for (const call of (await next.claim()).calls) await next.answer(call.key);
    const [{ status, error }] = (await finished(api, id)).caseRuns;
    expect(error?.code ?? status).toBe(ending);
  }
});

test("a call outlives its worker, and is not made again", async () => {
  const first = await startServer({}, { worker: false });
  const worker = () => startServer(first.settings, { api: false });
  const [api, stopped] = [first.admin, await worker()];
  const agent = await codeAgent(api, { allowTools: ["refund"] });
  const id = await startRun(api, { targetId: agent.targetId });
  const runner = runnerFor(api, agent);
  const { key } = await runner.nextCall();
  await stopped.stop();
  await runner.answer(key);
  const next = await worker();
  const { status } = await finished(api, id);
  await next.stop();
  await first.stop();
  expect(status).toBe("PASSED");
});

test("a runner answers for a promoted copy and for a member, and hears of a cancelled run", async () => {
  const api = await server.workspace();
  const agent = await codeAgent(api);
  await update(api, "Agent", agent.targetId, { risk: "LOW" });
  const { createProject } = await api.graphql('mutation { createProject(input: { name: "Production" }) { id } }');
  const input = { targetId: agent.targetId, projectId: createProject.id };
  await api.graphql("mutation ($input: PromoteTargetInput!) { promoteTarget(input: $input) { id } }", { input });
  const copy = (await api.graphql("{ targets { nodes { id } } }")).targets.nodes.find(
    ({ id }) => id !== agent.targetId,
  );
  const steps = [{ targetId: copy.id }, { targetId: copy.id }];
  const targetId = await create(api, "Workflow", { name: "Twice", projectId: input.projectId, steps });
  await addCases(api, { targetId });
  const id = await startRun(api, { targetId });

  const runner = runnerFor(api, agent);
  await runner.answer((await runner.nextCall()).key, { ...OK, output: "Halfway" });
  const { key, call } = await runner.nextCall();
  expect(call.prompt.input).toBe("Halfway");
  await api.graphql("mutation ($id: ID!) { cancelRun(id: $id) { id } }", { id });
  await expect.poll(() => server.app.prisma.agentCall.count({ where: { runId: id } })).toBe(0);
  expect((await runner.claim([key])).withdrawn).toEqual([key]);
});

test("only the token that started a file's run serves it, and a stored agent takes target:write", async () => {
  const api = await server.workspace();
  const agent = await codeAgent(api);
  const [job, otherJob] = [await api.withScopes(["run:write", "target:read"]), await api.withScopes(["run:write"])];
  const start = async (target: unknown) => {
    const file = { name: "Branch", target, metrics: ["Contains"], cases: [{ input: "Hi", expectedOutput: "OK" }] };
    const { id } = (await job.graphql(RUN_FILE, { input: { file } })).runSuiteFile.run;
    await untilWaiting(api, id);
    return id;
  };
  const [runId, ofStored] = [await start({ module: "./agent.ts" }), await start("Shop")];
  const refusalOf = async (who: Api, options: object) =>
    (await who.refusal(CLAIM, { input: runnerFor(who, agent, options).input })).code;

  expect(await refusalOf(job, {})).toBe("FORBIDDEN");
  expect(await refusalOf(otherJob, { runId })).toBe("FORBIDDEN");
  expect(await refusalOf(api, { runId })).toBe("FORBIDDEN");
  expect((await runnerFor(job, agent, { runId: ofStored }).claim()).calls).toEqual([]);
  const shared = await runnerFor(api, { ...agent, concurrency: 9 }).claim();
  expect(shared.calls, "A branch's call never goes to the shared runner").toHaveLength(1);

  const own = runnerFor(job, agent, { runId, runner: "known" });
  const { key } = await own.nextCall();
  expect(await runnerFor(otherJob, agent, { runner: "known" }).answer(key)).toBe(false);
  for (const outcome of [NOTHING_KNOWN, { ...OK, latencyMs: -1 }, { ...OK, fault: { code: "MADE_UP", message: "" } }]) {
    expect((await job.refusal(ANSWER, { runner: "known", key, outcome })).code).toBe("BAD_USER_INPUT");
  }
  await own.answer(key);
  expect((await finished(api, runId)).status).toBe("PASSED");
});
