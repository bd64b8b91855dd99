// Evidence, baselines and cached verdicts are stored under fingerprints, so a changed one makes users' results stale.
// Every literal here was computed by release 1.0. If one fails, keep the new field's default out of the hash: see
// `laterFields`. The server has no worker, so nothing is sent to the URLs below.
import { expect, test } from "vitest";
import { addCases, create, startRun } from "../support/arrange.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile({}, { worker: false });
const api = await server.workspace();

async function stored(table: string, column: string, id: string) {
  return (await server.app.pool.query(`select ${column} from ${table} where id = $1`, [id])).rows[0][column];
}

// The plain forms are those of test/released/1.0.0/database.sql. The full ones set every field that 1.0 had.
const plainModel = { name: "Plain", baseUrl: "http://127.0.0.1:43649/v1", model: "scripted" };
const fullModel = {
  ...plainModel,
  name: "Full",
  apiKey: "a-key",
  headers: { "x-team": "ferries" },
  query: { "api-version": "2" },
  parameters: { temperature: 0.5, max_tokens: 64 },
  inputPrice: 1,
  outputPrice: 2,
  concurrency: 3,
};
const plainEndpoint = { url: "http://127.0.0.1:34147" };
const fullEndpoint = {
  ...plainEndpoint,
  method: "PUT",
  headers: { "x-key": "a-secret" },
  bodyTemplate: { question: "{{input}}" },
  outputPath: "answer",
  toolCallsPath: "calls",
  retrievedContextPath: "sources",
  concurrency: 2,
  safeToRepeat: true,
};
const metrics = [
  { name: "Contains", options: { mode: "any" } },
  { name: "GEval", threshold: 0.8 },
];
const fullCase = {
  input: "When does the {{boat}} leave?",
  history: [
    { role: "user", content: "Hello" },
    { role: "assistant", content: "Hello. How can I help?" },
  ],
  variables: { boat: "ferry" },
  toolResults: { find: { leaves: "9:40" } },
  expectedOutput: "9:40",
  context: ["The ferry leaves at 9:40."],
  rubric: "It gives the time.",
  expectedToolCalls: [{ name: "find", arguments: { boat: "ferry" } }],
  expectedStatus: 200,
  metrics,
  mustPass: true,
  tags: ["times"],
  metadata: { source: "timetable" },
};
const fullTool = { name: "find", description: "Finds a sailing.", parameters: { type: "object" } };

const modelId = await create(api, "Model", plainModel);
const fullModelId = await create(api, "Model", fullModel);
const agent = await create(api, "Agent", { name: "Member", modelId });
const httpAgent = await create(api, "Agent", { name: "Member behind a URL", http: plainEndpoint });
const team = await create(api, "Team", { name: "Inner team", memberIds: [agent] });

test("a model keeps its fingerprint", async () => {
  expect(await stored("models", "fingerprint", modelId)).toBe("MLz91lYAZHD4-ve3ExFs0l");
  expect(await stored("models", "fingerprint", fullModelId)).toBe("K5hDeD6sRsy52Ge7XcqBq2");
});

test.each([
  ["a plain case", "WVR-bGQgnws46XbGm3LPIt", {}],
  ["a case about a status", "uOanPZQNc2LhcAzU0FTX5i", { metrics: [{ name: "StatusCode" }], expectedStatus: 200 }],
  [
    "a judged case",
    "0XIMKPxdGmG9grPoMldIS9",
    {
      metrics: [{ name: "GEval" }, { name: "Faithfulness" }, { name: "ToolCorrectness" }],
      context: ["All is well."],
      expectedToolCalls: [{ name: "find" }],
      mustPass: true,
    },
  ],
  ["a full case", "00ptUD1-IP50wCdbrnh7lE", fullCase],
])("%s keeps its fingerprint", async (name, fingerprint, fields) => {
  const [id] = await addCases(api, { targetId: agent }, [{ name, ...fields }]);
  expect(await stored("test_cases", "fingerprint", id)).toBe(fingerprint);
});

test.each([
  ["a plain agent", "FDc5iKo2janO3Z2qz51fLE", "Agent", { modelId, instructions: "Be brief." }],
  ["an agent with a tool", "06H9qJS9WRF8H_DvNL5yKk", "Agent", { modelId, tools: [{ name: "find" }] }],
  [
    "a full agent",
    "vqTTCMogK3LAknpUwAs_Sj",
    "Agent",
    { modelId: fullModelId, instructions: "Be brief.", tools: [fullTool], maxSteps: 4, revision: "r1" },
  ],
  ["a plain agent behind a URL", "dtB9C4CqVItz63zVHqe_mF", "Agent", { http: plainEndpoint }],
  ["a full agent behind a URL", "jeSoe2RFUCr1T8jMgTIJ0i", "Agent", { http: fullEndpoint, revision: "r1" }],
  ["a plain team", "Xn42oCvm6ZiGp9ODU0gOab", "Team", { memberIds: [agent] }],
  [
    "a broadcasting team",
    "tB41kAzYTSeAkL8g-V5pwg",
    "Team",
    { mode: "BROADCAST", modelId, memberIds: [agent, httpAgent] },
  ],
  [
    "a full team",
    "QnvL-GEukJ_Ut6XMadUEN7",
    "Team",
    {
      mode: "ROUTE",
      modelId,
      instructions: "Choose one.",
      members: [{ targetId: httpAgent, role: "Times" }, { targetId: team }],
      maxSteps: 4,
      revision: "r1",
    },
  ],
  ["a plain workflow", "hBbdx669HBKWYinRBVyWVB", "Workflow", { steps: [{ http: plainEndpoint }] }],
  [
    "a full workflow",
    "HJDIi3fqB5YhfKgYzg9Yr1",
    "Workflow",
    {
      revision: "r1",
      steps: [
        { name: "Ask", targetId: agent },
        { targetId: team },
        { http: fullEndpoint },
        { test: { metrics, expectedOutput: "OK", rubric: "It is brief." } },
      ],
    },
  ],
])("%s keeps its fingerprint", async (name, fingerprint, type, fields) => {
  const targetId = await create(api, type, { name, ...fields });
  await addCases(api, { targetId });
  expect(await stored("runs", "target_fingerprint", await startRun(api, { targetId }))).toBe(fingerprint);
});

test.each([
  ["a plain suite", "k55r3dnJr-m9efE6d9vsjJ", {}, [{}]],
  ["a suite that matches exactly", "8EJcner-N5O_peFjrDr2I6", { rubricType: "EXACT_MATCH" }, [{ metrics: [] }]],
  [
    "a full suite",
    "B86p3XxXrWtUYHQC-jMLp3",
    { metrics, judgeModelId: fullModelId, passThreshold: 90, trials: 2 },
    [fullCase, { judgeModelId: modelId }, { enabled: false }],
  ],
])("%s keeps its fingerprint", async (name, fingerprint, fields, cases) => {
  const suiteId = await create(api, "Suite", { name, targetId: agent, ...fields });
  await addCases(api, { suiteId }, cases);
  expect(await stored("runs", "suite_fingerprint", await startRun(api, { suiteId }))).toBe(fingerprint);
});
