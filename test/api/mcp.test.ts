import * as current from "@modelcontextprotocol/client";
import { StdioClientTransport as CurrentStdioTransport } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Ajv } from "ajv";
import { describe, expect, it, onTestFinished } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, addModel, create } from "../support/arrange.ts";
import { compiledProofrun } from "../support/compiled.ts";
import { spawnProofrun, temporaryFolder } from "../support/process.ts";
import { serverForFile } from "../support/server.ts";
import { suiteOf } from "./eval/suites.ts";
import { CASE } from "./rest/described.ts";

const server = await serverForFile();

/** A third of what release 1.0 listed. */
const TOOL_LIST_BYTES = 72_000;

const address = ({ url, token }: Api) =>
  [new URL(`${url}/mcp`), { requestInit: { headers: { authorization: `Bearer ${token}` } } }] as const;
const command = ({ url, token }: Api) => ({
  command: process.execPath,
  args: [compiledProofrun(), "mcp"],
  env: { PROOFRUN_URL: url, PROOFRUN_TOKEN: token },
});

/** The SDK's first major version shakes hands, and its second is pinned to the revision that does not. */
const TRANSPORTS = {
  HTTP: (api: Api) => new StreamableHTTPClientTransport(...address(api)),
  stdio: (api: Api) => new StdioClientTransport(command(api)),
  "HTTP at 2026-07-28": (api: Api) => new current.StreamableHTTPClientTransport(...address(api)),
  "stdio at 2026-07-28": (api: Api) => new CurrentStdioTransport(command(api)),
};

async function connect(api: Api, transport = "HTTP") {
  const info = { name: "test", version: "1" };
  const pinned = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
  const client = transport.includes("2026") ? new current.Client(info, pinned) : new Client(info);
  await client.connect(TRANSPORTS[transport](api));
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();

  async function call(name: string, args = {}) {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: args });
    const result = JSON.parse(content[0].text);
    expect(structuredContent).toEqual(isError ? undefined : result);
    return isError ? { refused: result } : result;
  }

  return { tools, call };
}

describe.each(Object.keys(TRANSPORTS))("the official client over %s", (transport) => {
  it("finds an agent, creates a case, runs it and reads its result", async () => {
    const api = await server.workspace();
    await addHttpAgent(api, () => "OK");
    const { call } = await connect(api, transport);

    const { targets } = await call("list_targets");
    const { id } = await call("create_agent_test_case", { agent_id: targets[0].id, ...CASE });
    const run = await call("run_test_case", { test_case_id: id, wait_seconds: 50 });

    expect(run).toMatchObject({ status: "passed", actual_output: "OK", results: [{ metric: "Contains", score: 1 }] });
    expect(await call("get_test_case_runs", { test_case_id: id })).toEqual({ runs: [run] });
    expect(await call("delete_test_case", { test_case_id: id })).toEqual({ id, deleted: true });
  });
});

it.each(["HTTP", "stdio"])("a client over %s is told when its token is unknown", async (transport) => {
  await expect(connect({ ...server.admin, token: "wrong" }, transport)).rejects.toThrow(/unknown or has been revoked/);
});

describe("the tools", () => {
  it("are REST operations, marked by what they do", async () => {
    const { tools } = await connect(server.admin);
    const { paths } = (await server.admin.rest("GET", "/openapi.json")).body;
    const operations = Object.values(paths).flatMap((methods) => Object.entries(methods));

    for (const { name, annotations } of tools) {
      const [method] = operations.find(([, { operationId }]) => operationId === name);
      expect(annotations.readOnlyHint).toBe(method === "get");
      if (method !== "post") expect(annotations.destructiveHint).toBe(method !== "get");
    }
  });

  it("leave room for the user's own work", async () => {
    const { tools } = await connect(server.admin);
    const advice = "Give an operation that an assistant will not need `isTool: false`.";
    expect(Buffer.byteLength(JSON.stringify(tools)), advice).toBeLessThan(TOOL_LIST_BYTES);
  });

  it("accept, by their schemas, each way of writing a field", async () => {
    const { tools } = await connect(server.admin);
    const { inputSchema } = tools.find(({ name }) => name === "create_team_test_case");
    const accepts = (fields) => new Ajv({ strict: false }).validate(inputSchema, { team_id: "id", ...CASE, ...fields });
    for (const context of [null, "A fact", ["A fact"]]) expect(accepts({ context })).toBe(true);
    expect(accepts({ expected_tool_calls: ["find", { name: "refund" }], metric_thresholds: { a: "", b: 1 } })).toBe(
      true,
    );
    expect([accepts({ context: 1 }), accepts({ history: [{ role: "judge" }] })]).toEqual([false, false]);
  });

  it("run a suite file, find the run on main and name the case that broke", async () => {
    const api = await server.workspace();
    const { call } = await connect(api, "HTTP at 2026-07-28");
    await addModel(api, ({ body }) =>
      /Rude/.test(body.messages[0].content) && body.messages[1].content === "Hard" ? "No" : "OK",
    );
    const run = async (instructions: string, branch: string) => {
      const file = suiteOf({ model: "Scripted", instructions }, ["Easy", "Hard"]);
      return (await call("run_suite_file", { file, labels: { branch }, wait_seconds: 50 })).eval_run;
    };
    await run("Kind", "main");
    const { id, status } = await run("Rude", "change");

    const { eval_runs } = await call("list_eval_runs", { label: "branch=main" });
    const { counts, cases } = await call("compare_eval_runs", { eval_run_id: id, baseline_id: eval_runs[0].id });
    expect([status, eval_runs.length, counts.broken, counts.paired]).toEqual(["failed", 1, 1, 2]);
    expect(await call("get_test_run", { run_id: cases[0].candidate_run_ids[0] })).toMatchObject({
      actual_output: "No",
    });
  });

  it("import cases, and choose a model on them or by a file's matrix", async () => {
    const api = await server.workspace();
    const { call } = await connect(api);
    const small = await addModel(api, () => "No", { name: "Small" });
    const big = await addModel(api, () => "OK", { name: "Big" });
    const workflow_target_id = await create(api, "Agent", { name: "Support", modelId: small.id });
    const table = { workflow_target_id, file_name: "cases.csv", default_metrics: ["Contains"] };
    const { refused } = await call("import_test_cases", { ...table, text: "Input,Expected,Enabled\nHi,OK,Perhaps" });
    expect(refused.message).toContain('row 2, column "Enabled"');
    expect(await call("import_test_cases", { ...table, text: "Input,Expected\nHi,OK" })).toMatchObject({ created: 1 });

    const variants = [{ name: "Live" }, { name: "Big", model_id: big.id }];
    const { id } = await call("start_experiment", { workflow_target_id, variants });
    const file = suiteOf("Support", ["Hi"], { matrix: { model: ["Small", "Big"] } });
    for (const experiment of [
      await call("get_experiment", { experiment_id: id, wait_seconds: 50 }),
      (await call("run_suite_file", { file, wait_seconds: 50 })).experiment,
    ]) {
      expect(experiment.variants.map(({ standing }) => standing.pass_rate.value)).toEqual([0, 100]);
    }
  });

  it.each([
    [{ target: { module: "./agent.js" } }, "file.target: Names code"],
    [{ target: { steps: [{ name: "Run", command: ["true"] }] } }, "file.target.steps.0: Names code"],
    [{ target: { url: "http://127.0.0.1:1", local: true } }, "file.target: Names code or a local URL"],
    [{ variants: [{ name: "A" }, { name: "B", target: { module: "./a.py" } }] }, "file.variants.1.target: Names code"],
    [{ cases: "cases.csv" }, "file.cases: Names a file"],
    [{ target: { instructions: { file: "prompt.md" } } }, "file.target.instructions: Names a file"],
    [
      { models: { m: { baseUrl: "http://127.0.0.1:1", apiKey: `\${KEY}` } } },
      "file.models.m: Refers to the environment",
    ],
  ])("start no run of a file with %j", async (fields, message) => {
    const { call } = await connect(await server.workspace());
    const { refused } = await call("run_suite_file", { file: suiteOf({}, ["Hi"], fields) });
    expect(refused.message).toContain(message);
    expect(await call("list_eval_runs")).toEqual({ eval_runs: [] });
  });

  it("refuse bad input, unknown ids and missing scopes with a result that the model can read", async () => {
    const api = await server.workspace();
    const agent = await addHttpAgent(api, () => "OK");
    const { call } = await connect(api);
    const reader = await connect(await api.withScopes(["test_case:read"]));
    const refusal = async (call, fields) =>
      (await call("create_agent_test_case", { agent_id: agent.id, ...CASE, ...fields })).refused;

    expect(await refusal(call, { input_prompt: "\0" })).toMatchObject({ errors: [{ field: "input_prompt" }] });
    expect(await refusal(call, { agent_id: undefined })).toMatchObject({ errors: [{ field: "agent_id" }] });
    expect(await refusal(call, { agent_id: "nobody" })).toMatchObject({ code: "NOT_FOUND" });
    expect(await refusal(reader.call, {})).toMatchObject({ code: "FORBIDDEN" });
  });

  it("give a long list a page at a time, and a large run's verdict over every case", async () => {
    const api = await server.workspace();
    const agent = await addHttpAgent(api, () => "OK");
    await addCases(api, { targetId: agent.id }, [...Array(29).fill({}), { expectedOutput: "Never" }]);
    const { call } = await connect(api);

    const all = await call("run_agent_test_cases", { agent_id: agent.id, wait_seconds: 50 });
    const others = await call("get_eval_run_results", { eval_run_id: all.eval_run.id, after: all.next_after });

    expect(all.eval_run).toMatchObject({ status: "failed", counts: { passed: 29, failed: 1 } });
    expect([all.runs.length, others.runs.length, others.next_after]).toEqual([25, 5, undefined]);
  });

  it("take a suite's fields without a wrapper", async () => {
    const { call } = await connect(await server.workspace());
    const { id } = await call("create_eval_suite", { name: "Nightly" });
    expect(await call("update_eval_suite", { eval_suite_id: id, trials: 3 })).toMatchObject({ id, trials: 3 });
  });
});

it("proofrun mcp runs by itself, prints only protocol, and answers what it was asked before its input ended", async () => {
  const { child, ended } = spawnProofrun(["mcp"], {
    DATABASE_URL: server.settings.DATABASE_URL,
    PROOFRUN_SECRET_KEY: server.settings.PROOFRUN_SECRET_KEY,
    PROOFRUN_DATA_DIR: temporaryFolder(),
    PROOFRUN_PLUGINS: "test/fixtures/plugins/talkative.js",
  });
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "list_test_metrics" } };

  child.stdin.end(`not JSON\n${JSON.stringify(request)}\n`);

  const { code, stdout } = await ended;
  expect(code).toBe(0);
  expect(JSON.parse(stdout).result.structuredContent.metrics).toContain("MaxWords");
});
