import { Validator } from "@seriousme/openapi-schema-validator";
import { describe, expect, it } from "vitest";
import { apiAt } from "../../support/api.ts";
import { addCases, addHttpAgent, addModel, create, finished, runToEnd } from "../../support/arrange.ts";
import { exchange, sendSpans } from "../../support/otlp.ts";
import { serverForFile } from "../../support/server.ts";
import { CASE, described } from "./described.ts";

const server = await serverForFile();
const document = await (await fetch(`${server.url}/openapi.json`)).json();
const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
);

/** A workspace with one of everything, and a valid request for any operation in it. */
async function furnished() {
  const api = await server.workspace();
  const post = async (path: string, body?: object) => (await api.rest("POST", path, body)).body;
  await addModel(api);
  const { id: agent_id, url } = await addHttpAgent(api, () => "OK");
  const team_id = await create(api, "Team", { name: "Desk", mode: "ROUTE", memberIds: [agent_id] });
  const workflow_id = await create(api, "Workflow", { name: "Flow", steps: [{ name: "Ask", targetId: agent_id }] });
  const suite = await post("/api/v1/eval_suites", { eval_suite: { name: "Suite", workflow_target_id: agent_id } });
  const testCase = await post(`/tests/agents/${agent_id}/test-cases`, CASE);
  const run = await post(`/tests/test-cases/${testCase.id}/run?wait_seconds=60`);
  const ids = {
    agent_id,
    team_id,
    workflow_id,
    target_id: agent_id,
    metric: "GEval",
    eval_suite_id: suite.id,
    test_case_id: testCase.id,
    run_id: run.id,
    eval_run_id: run.eval_run_id,
  };
  const request = ({ operationId, path }) => ({
    url: path.replace(/\{(\w+)\}/, (_, name) => ids[name]),
    body: /^(create|update)_/.test(operationId)
      ? operationId.endsWith("suite")
        ? { eval_suite: { name: "Other" } }
        : CASE
      : undefined,
  });
  return { api, ids, url, request };
}

/** The same, with what the operations on conversations, experiments, files and traces need. */
async function fullyFurnished() {
  const { api, ids, url, request } = await furnished();
  const post = async (path: string, body: object) => (await api.rest("POST", path, body)).body;
  const { id: model_id } = await addModel(api, () => "###STOP###", { name: "Simulator" });
  const targetId = await create(api, "Agent", { name: "On a model", modelId: model_id });
  const [testCaseId] = await addCases(api, { targetId }, [{ user: { goal: "Say hello.", model: model_id } }]);
  const conversation = await runToEnd(api, { testCaseId });
  const experiment = {
    workflow_target_id: targetId,
    variants: [{ name: "Live" }, { name: "Kind", instructions: "Be kind." }],
  };
  const started = await post("/api/v1/experiments", experiment);
  const { id: baseline_id } = await runToEnd(api, { targetId: ids.agent_id });
  const pairwise = { baseline_id, candidate_id: ids.eval_run_id, model_id };
  const judging = await post("/api/v1/pairwise", pairwise);
  await finished(api, judging.id);
  const span = exchange("Hello", "Go away.");
  await sendSpans(api, [span]);

  const particulars = {
    freeze_conversation: { url: `/tests/runs/${conversation.caseRuns[0].id}/freeze` },
    compare_eval_runs: { url: `/api/v1/eval_runs/${ids.eval_run_id}/comparison?baseline_id=${baseline_id}` },
    start_experiment: { body: experiment },
    get_experiment: { url: `/api/v1/experiments/${started.id}` },
    start_pairwise: { body: pairwise },
    get_pairwise: { url: `/api/v1/pairwise/${judging.id}` },
    run_suite_file: {
      body: { file: { name: "File", target: { url }, cases: [{ input: "Hi", expectedStatus: 200 }] } },
    },
    import_test_cases: {
      body: { eval_suite_id: ids.eval_suite_id, file_name: "cases.csv", text: "input,expected_output\nHello,OK" },
    },
    rate_trace: { body: { trace_id: span.traceId, thumbs: "down" } },
    delete_traces: { url: "/api/v1/traces?thread_id=gone" },
  };
  return { api, request: (operation) => ({ ...request(operation), ...particulars[operation.operationId] }) };
}

describe("/openapi.json", () => {
  it("is a valid OpenAPI 3.1 document, which needs no token", async () => {
    expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  });

  it("tells the truth about every operation's reply, scopes and ids", async () => {
    const { api, request } = await fullyFurnished();
    const [stranger, foreigner] = [described(apiAt(server.url, "wrong")), described(await server.workspace())];
    const unscoped = described(await api.withScopes(["webhook:read"]));
    const deletionsLast = operations.toSorted((a, b) => Number(a.method === "DELETE") - Number(b.method === "DELETE"));

    for (const operation of deletionsLast) {
      const { url, body } = request(operation);
      const scopes = operation.security[0].token;
      const status = async (rest) => [operation.operationId, (await rest(operation.method, url, body)).status];
      const answers = async (rest, expected) => expect(await status(rest)).toEqual([operation.operationId, expected]);

      await answers(stranger, 401);
      if (scopes.length > 0) await answers(unscoped, 403);
      if (operation.path.includes("_id}")) await answers(foreigner, 404);
      const entitled = scopes.length > 0 ? described(await api.withScopes(scopes)) : unscoped;
      await answers(entitled, Number(Object.keys(operation.responses)[0]));
    }
  });
});

describe("bad input", () => {
  const deep = `${"[".repeat(20_000)}${"]".repeat(20_000)}`;
  const VALUES = ['"a\\u0000"', '"\\ud800"', "1e999", "1e18", '{"\\u0000":1}', '{"__proto__":1}', "[null]", deep];

  it("in any field is refused or stored, and never a fault of the server's", async () => {
    const { api, ids } = await furnished();
    const { schemas } = document.components;
    const bodies = [
      [`/tests/agents/${ids.agent_id}/test-cases`, schemas.CreateAgentTestCaseRequest, CASE, (fields) => fields],
      [`/tests/agents/${ids.agent_id}/test-cases/run`, schemas.RunAgentTestCasesRequest, { cache: true }, (all) => all],
      [
        "/api/v1/eval_suites",
        schemas.CreateEvalSuiteRequest.properties.eval_suite,
        { name: "Suite" },
        (fields) => `{"eval_suite":${fields}}`,
      ],
    ];

    for (const [url, { properties }, valid, wrap] of bodies) {
      for (const field of Object.keys(properties)) {
        const send = (value) =>
          api.rest("POST", url, wrap(`${JSON.stringify(valid).slice(0, -1)},"${field}":${value}}`));
        for (const { status, text } of await Promise.all(VALUES.map(send))) {
          expect([201, 202, 422], `${field}: ${text.slice(0, 200)}`).toContain(status);
        }
      }
    }
  });

  it("is refused for its length alone when it is a long list", async () => {
    const { body } = await described(server.admin)("POST", "/api/v1/eval_suites", {
      eval_suite: { name: "Suite", metrics: Array(100_000).fill(7) },
    });
    expect(body.extra.errors).toEqual([{ field: "metrics", message: "No list can have more than 1,000 items." }]);
  });

  it("is malformed when it is not a JSON object, and unknown when it is not an id", async () => {
    const rest = described(server.admin);
    for (const body of ["{", "[]", "null", "name=x", "\0"]) {
      expect((await rest("POST", "/api/v1/eval_suites", body)).status).toBe(400);
    }
    for (const id of ["7", "%00", "%ff"]) expect((await rest("GET", `/tests/test-cases/${id}`)).status).toBe(404);
  });
});

it("a body that is sent in chunks is read like any other", async () => {
  const { url, token } = await server.workspace();
  const body = new Blob([JSON.stringify({ eval_suite: { name: "Streamed" } })]).stream();
  const init = { method: "POST", headers: { authorization: `Bearer ${token}` }, body, duplex: "half" };
  expect((await fetch(`${url}/api/v1/eval_suites`, init)).status).toBe(201);
});
