import assert from "node:assert/strict";
import type { Api } from "../../../test/support/api.ts";
import { inTemporaryFolder } from "../process.ts";
import { type Proofrun, runAll, withProcess } from "../proofrun.ts";
import { atMost, type Figure, type Workload } from "../workload.ts";
import { RAG_CASES, REAL_RAG_CASES, withRagAgent, withToolAgent } from "./agents.ts";
import { multiplyRun } from "./database.ts";

const CASES = 2000;
export const GOAL_MIB = 500;

type Actions = Record<string, (server: Proofrun) => Promise<unknown>>;

export function withCappedServer<T>(dataDir: string, work: (server: Proofrun) => Promise<T>): Promise<T> {
  return withProcess(["serve"], dataDir, work, { NODE_OPTIONS: "--max-old-space-size=1024" });
}

/** Each action gets a new server, so that its peak is its own. */
export async function peaksOf(dataDir: string, actions: Actions): Promise<Figure[]> {
  const figures = [];
  for (const [name, action] of Object.entries(actions)) {
    const mib = await withCappedServer(dataDir, (server) => action(server).then(server.peakMib));
    figures.push(atMost(GOAL_MIB, `Peak memory, ${name}`, mib, "MiB"));
  }
  return figures;
}

/** Counts a character in a reply, without keeping it. */
async function countIn({ url, token }: Api, route: string, character: string): Promise<number> {
  const response = await fetch(url + route, { headers: { authorization: `Bearer ${token}` } });
  assert.equal(response.status, 200);
  let count = 0;
  for await (const chunk of response.body ?? [])
    count += Buffer.from(chunk).toString("latin1").split(character).length - 1;
  return count;
}

async function readPages(api: Api, list: string, id: string, fields: string): Promise<void> {
  const [owner, connection] = list.split(".");
  const query = `query ($id: ID!, $after: String) { owner: ${owner}(id: $id) { page: ${connection}(first: 1000, after: $after) {
    nodes { ${fields} } pageInfo { hasNextPage endCursor } } } }`;
  let count = 0;
  for (let pageInfo = { hasNextPage: true, endCursor: undefined }; pageInfo.hasNextPage; ) {
    const { page } = (await api.graphql(query, { id, after: pageInfo.endCursor })).owner;
    count += page.nodes.length;
    pageInfo = page.pageInfo;
  }
  assert.equal(count, CASES);
}

/** A run of agent cases with 180 KB of tool results each, and the ordinary ways to read it. */
export const agentMemory: Workload = () =>
  inTemporaryFolder(async (dataDir) => {
    const { targetId, id, mib } = await withCappedServer(dataDir, ({ api, peakMib }) =>
      withToolAgent(api, CASES, async (targetId) => ({ targetId, id: await runAll(api, targetId), mib: peakMib() })),
    );
    const peaks = await peaksOf(dataDir, {
      "the names and statuses of the results": ({ api }) => readPages(api, "run.caseRuns", id, "name status"),
      "every transcript, page by page": ({ api }) => readPages(api, "run.caseRuns", id, "transcript { content }"),
      "the names and inputs of the cases": ({ api }) => readPages(api, "target.testCases", targetId, "name input"),
      "the results as CSV, in GraphQL": ({ api }) =>
        api.graphql("query ($id: ID!) { exportResults(runId: $id, format: CSV) { base64 } }", { id }),
      "the cases as a CSV download": async ({ api }) =>
        assert.equal(await countIn(api, `/api/v1/targets/${targetId}/export?format=csv`, "\n"), CASES + 1),
      "the cases as a REST list with no limit": async ({ api }) =>
        assert.equal(await countIn(api, `/tests/agents/${targetId}/test-cases`, "?"), 3 * CASES),
    });
    return [atMost(GOAL_MIB, "Peak memory, adding and running 2,000 agent cases", mib, "MiB"), ...peaks];
  });

export const ragMemory: Workload = () =>
  inTemporaryFolder(async (dataDir) => {
    const id = await withCappedServer(dataDir, ({ api }) =>
      withRagAgent(api, REAL_RAG_CASES, (targetId) => runAll(api, targetId)),
    );
    await multiplyRun(dataDir, id, RAG_CASES / REAL_RAG_CASES);
    return peaksOf(dataDir, {
      "20,000 RAG results as a CSV download": async ({ api }) =>
        assert.equal(await countIn(api, `/api/v1/eval_runs/${id}/export?format=csv`, "\n"), RAG_CASES + 1),
      "the same in GraphQL": ({ api }) =>
        api.graphql("query ($id: ID!) { exportResults(runId: $id, format: CSV) { base64 } }", { id }),
    });
  });
