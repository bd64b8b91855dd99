import { expect, test } from "vitest";
import { sweepBlobs } from "../../server/domain/results/blobs/sweep.ts";
import { startRun as startInDomain } from "../../server/domain/results/runs/start.ts";
import { systemCaller, transaction } from "../../server/domain/workspaces/caller.ts";
import { applyRetention } from "../../server/worker/retention.ts";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, addModel, create, finished, runToEnd, update } from "../support/arrange.ts";
import { goodReply, isJudgeRequest } from "../support/judge-replies.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile();
const { prisma } = server.app;

const long = (word: string) => `${word} ü "\\ `.repeat(200).trim();
const CASE = {
  input: long("question"),
  context: [long("first"), long("second")],
  toolResults: { search: { z: long("result"), a: 1, blobs: { z: "no hash" } } },
  metrics: [{ name: "Hallucination" }],
};

async function agentWithLongCase() {
  const api = await server.workspace();
  const { id: modelId } = await addModel(api, (request) => {
    if (isJudgeRequest(request)) return goodReply(request);
    return request.body.messages.at(-1)?.role === "tool" ? long("OK") : { toolCalls: [{ name: "search" }] };
  });
  const targetId = await create(api, "Agent", { name: "Searcher", modelId, tools: [{ name: "search" }] });
  const [caseId] = await addCases(api, { targetId }, [CASE]);
  const { workspaceId } = await prisma.target.findUniqueOrThrow({ where: { id: targetId } });
  return { api, targetId, caseId, workspaceId, blobCount: () => prisma.blob.count({ where: { workspaceId } }) };
}

async function expectWhole(api: Api, id: string) {
  const fields = "status input context toolResults transcript { kind content } scores { verdicts { text verdict } }";
  const { run } = await api.graphql(`query ($id: ID!) { run(id: $id) { caseRuns { nodes { id ${fields} } } } }`, {
    id,
  });
  const [{ id: caseRunId, ...inPage }] = run.caseRuns.nodes;
  expect(inPage).toMatchObject({ status: "PASSED", input: CASE.input, context: CASE.context });
  expect(JSON.stringify(inPage.toolResults)).toBe(JSON.stringify(CASE.toolResults));
  expect(inPage.transcript).toContainEqual({ kind: "TOOL_RESULT", content: JSON.stringify(CASE.toolResults.search) });
  expect(inPage.transcript.at(-1)).toEqual({ kind: "MESSAGE", content: long("OK") });
  expect(inPage.scores).toEqual([{ verdicts: CASE.context.map((text) => ({ text, verdict: "consistent" })) }]);
  expect(await api.graphql(`query ($id: ID!) { caseRun(id: $id) { ${fields} } }`, { id: caseRunId })).toEqual({
    caseRun: inPage,
  });
}

test("long content is stored once for all runs and trials, and reads back whole", async () => {
  const { api, targetId, blobCount } = await agentWithLongCase();
  await expectWhole(api, (await runToEnd(api, { targetId })).id);
  // The input, the context that is also the verdicts' texts, the case's tool results and the one in the transcript.
  expect(await blobCount()).toBe(4);
  const again = await runToEnd(api, { targetId, trials: 3, cache: false });
  await expectWhole(api, again.id);
  expect(again.counts.passed).toBe(3);
  expect(await blobCount()).toBe(4);
  const [{ size }] = await prisma.$queryRaw<[{ size: number }]>`
    select max(length(content::text || answer::text || scores::text)) as size from case_runs where run_id = ${again.id}::uuid`;
  expect(size).toBeLessThan(2000 + JSON.stringify(long("OK")).length);
});

test("deleting a target frees its blobs, and not another workspace's equal ones", async () => {
  const [one, other] = [await agentWithLongCase(), await agentWithLongCase()];
  await runToEnd(one.api, { targetId: one.targetId });
  const kept = await runToEnd(other.api, { targetId: other.targetId });
  await one.api.graphql("mutation ($id: ID!) { deleteTarget(id: $id) }", { id: one.targetId });
  await expect.poll(one.blobCount, { timeout: 20_000 }).toBe(0);
  await expectWhole(other.api, kept.id);
});

test("retention frees only what no run uses, and a run that scored again outlives its source", async () => {
  const { api, targetId, caseId, workspaceId, blobCount } = await agentWithLongCase();
  await update(api, "TestCase", caseId, { input: long("draft") });
  await runToEnd(api, { targetId });
  await update(api, "TestCase", caseId, { input: CASE.input });
  const source = await runToEnd(api, { targetId });
  server.travel({ days: 31 });
  const { rescoreRun } = await api.graphql("mutation ($id: ID!) { rescoreRun(id: $id) { id } }", { id: source.id });
  await finished(api, rescoreRun.id);
  await api.graphql("mutation ($id: ID!) { deleteTestCase(id: $id) }", { id: caseId });
  expect(await blobCount()).toBe(5);
  await applyRetention(server.app, 30);
  expect(await prisma.run.count({ where: { workspaceId } })).toBe(1);
  await expect.poll(blobCount, { timeout: 20_000 }).toBe(4);
  await expectWhole(api, rescoreRun.id);
});

test("a sweep leaves the unused blobs that a starting run has taken up", async () => {
  const { api, targetId, workspaceId, blobCount } = await agentWithLongCase();
  await prisma.run.delete({ where: { id: (await runToEnd(api, { targetId })).id } });
  const { id } = await transaction(systemCaller(server.app, workspaceId, "Test"), async (caller) => {
    const run = await startInDomain(caller, { targetId }, {});
    await sweepBlobs(server.app, workspaceId);
    expect(await blobCount()).toBe(3);
    return run;
  });
  await finished(api, id);
  await expectWhole(api, id);
});

test("a page of large results ends early from either end, and one of small fields does not", async () => {
  const api = await server.workspace();
  const reply = { answer: "OK", passages: ["x".repeat(3_000_000)] };
  const agent = await addHttpAgent(api, () => ({ body: reply }), {
    outputPath: "answer",
    retrievedContextPath: "passages",
  });
  await addCases(api, { targetId: agent.id }, Array(8).fill({}));
  const { id, caseRuns } = await runToEnd(api, { targetId: agent.id });
  const ids = caseRuns.map((caseRun: { id: string }) => caseRun.id);
  expect(ids).toHaveLength(8);
  async function page(args: string) {
    const query = `query ($id: ID!) { run(id: $id) { caseRuns(${args}) {
      nodes { id ...large } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } } }
      fragment large on CaseRun { retrievedContext }`;
    const { nodes, pageInfo } = (await api.graphql(query, { id })).run.caseRuns;
    return { ids: nodes.map((node: { id: string }) => node.id), ...pageInfo };
  }
  expect(await page("first: 100")).toMatchObject({ ids: ids.slice(0, 6), hasNextPage: true, endCursor: ids[5] });
  expect(await page(`after: "${ids[5]}"`)).toMatchObject({ ids: ids.slice(6), hasNextPage: false });
  expect(await page("last: 100")).toMatchObject({ ids: ids.slice(2), hasPreviousPage: true, startCursor: ids[2] });
});
