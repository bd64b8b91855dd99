import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { describe, expect, it, onTestFinished } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent } from "../support/arrange.ts";
import { compiledProofrun } from "../support/compiled.ts";
import { spawnProofrun, temporaryFolder } from "../support/process.ts";
import { serverForFile } from "../support/server.ts";
import { CASE } from "./rest/described.ts";

const server = await serverForFile();

const TRANSPORTS = {
  HTTP: ({ url, token }: Api) =>
    new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    }),
  stdio: ({ url, token }: Api) =>
    new StdioClientTransport({
      command: process.execPath,
      args: [compiledProofrun(), "mcp"],
      env: { PROOFRUN_URL: url, PROOFRUN_TOKEN: token },
    }),
};

async function connect(api: Api, transport = "HTTP") {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(TRANSPORTS[transport](api));
  onTestFinished(() => client.close());
  // Having listed the tools, the client holds every result against its output schema.
  const { tools } = await client.listTools();

  async function call(name: string, args = {}) {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: args });
    const result = JSON.parse(content[0].text);
    expect(structuredContent).toEqual(isError ? undefined : result);
    return isError ? { refused: result } : result;
  }

  return { tools, call };
}

describe.each(["HTTP", "stdio"])("the official client over %s", (transport) => {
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

  it("is told when its token is unknown", async () => {
    await expect(connect({ ...server.admin, token: "wrong" }, transport)).rejects.toThrow(
      /unknown or has been revoked/,
    );
  });
});

describe("the tools", () => {
  it("are the REST operations, marked by what they do", async () => {
    const { tools } = await connect(server.admin);
    const { paths } = (await server.admin.rest("GET", "/openapi.json")).body;
    const operations = Object.values(paths).flatMap((methods) => Object.entries(methods));

    expect(tools).toHaveLength(operations.length);
    for (const [method, { operationId }] of operations) {
      const { annotations } = tools.find(({ name }) => name === operationId);
      expect(annotations.readOnlyHint).toBe(method === "get");
      if (method !== "post") expect(annotations.destructiveHint).toBe(method !== "get");
    }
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
