import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chunks } from "../../server/platform/core/batch.ts";
import { type Api, apiAt } from "../../test/support/api.ts";
import { inTemporaryFolder, type Measured, spawnMeasured } from "./process.ts";
import { CONCURRENCY, EXPECTED, questions, RUBRIC } from "./workload.ts";

export const MAIN: string = fileURLToPath(new URL("../../dist/server/cli/main.js", import.meta.url));
const TOKEN = "token-of-the-benchmark";
const CASES_PER_REQUEST = 2000;

export interface Proofrun extends Pick<Measured, "peakMib"> {
  api: Api;
  dataDir: string;
  /** With SIGKILL. */
  kill(): void;
}

/** Lends `work` the built command, on the embedded Postgres in `dataDir` and with its default settings but for `more`. */
export async function withProcess<T>(
  args: string[],
  dataDir: string,
  work: (it: Proofrun) => Promise<T>,
  more: Record<string, string> = {},
): Promise<T> {
  const settings = { PORT: "0", PROOFRUN_DATA_DIR: dataDir, PROOFRUN_ADMIN_TOKEN: TOKEN, ...more };
  const { child, ended, output, peakMib } = spawnMeasured(process.execPath, [MAIN, ...args], settings);
  const printedUrl = () => /"url":"([^"]+)"/.exec(output())?.[1];
  try {
    while (!printedUrl()) {
      assert.equal(child.exitCode, null, output());
      await sleep(10);
    }
    return await work({ api: apiAt(`${printedUrl()}`, TOKEN), dataDir, peakMib, kill: () => child.kill("SIGKILL") });
  } finally {
    child.kill();
    await ended;
  }
}

export function withNewServer<T>(work: (server: Proofrun) => Promise<T>): Promise<T> {
  return inTemporaryFolder((dataDir) => withProcess(["serve"], dataDir, work));
}

/** Adds a model, an agent on it and its cases, and gives the agent's id. */
export async function addAgent(api: Api, baseUrl: string, caseCount: number): Promise<string> {
  const { createModel } = await api.graphql(
    "mutation ($input: CreateModelInput!) { createModel(input: $input) { id } }",
    {
      input: { name: baseUrl, baseUrl, model: "stand-in", concurrency: CONCURRENCY },
    },
  );
  const { createAgent } = await api.graphql(
    "mutation ($input: CreateAgentInput!) { createAgent(input: $input) { id } }",
    {
      input: { name: "Geographer", modelId: createModel.id },
    },
  );
  const metrics = [{ name: "GEval" }, { name: "Contains" }];
  for (const inputs of chunks(questions(caseCount), CASES_PER_REQUEST)) {
    const cases = inputs.map((input) => ({ name: input, input, expectedOutput: EXPECTED, rubric: RUBRIC, metrics }));
    await api.graphql("mutation ($input: CreateTestCasesInput!) { createTestCases(input: $input) { id } }", {
      input: { targetId: createAgent.id, cases },
    });
  }
  return createAgent.id;
}

export async function startRun(api: Api, what: object): Promise<string> {
  const input = { ...what, cache: false };
  return (await api.graphql("mutation ($input: StartRunInput!) { startRun(input: $input) { id } }", { input })).startRun
    .id;
}

const RUN_UPDATED = "subscription ($id: ID!) { runUpdated(id: $id) { status counts { total pending passed } } }";

/** Follows a run over a socket of its own. It rejects unless the last state that it was sent has every case passed. */
export async function follow(api: Api, id: string): Promise<void> {
  let last: unknown;
  for await (const { data } of api.subscribe(RUN_UPDATED, { id })) last = data?.runUpdated;
  assert.equal(Object(last).status, "PASSED", JSON.stringify(last));
}

export async function runAll(api: Api, targetId: string): Promise<string> {
  const id = await startRun(api, { targetId });
  await follow(api, id);
  return id;
}
