import { describe, expect, it } from "vitest";
import { APIS } from "../../server/platform/core/model-apis.ts";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, addModel, create, runToEnd, update } from "../support/arrange.ts";
import { inTurn, type ModelReply, modelError } from "../support/model-server.ts";
import { serverForFile } from "../support/server.ts";
import { agentServer, modelServer, suiteOf } from "./eval/suites.ts";

const server = await serverForFile();

async function runAgent(api: Api, modelId: string) {
  const targetId = await create(api, "Agent", { name: "Mail", modelId, tools: [{ name: "gmail.search" }] });
  await addCases(api, { targetId });
  return runToEnd(api, { targetId });
}

describe("an agent with tools", () => {
  it.each(APIS)("runs its loop on %s, and gives its reasoning back", async (format) => {
    const api = await server.workspace();
    const script = inTurn<ModelReply>({ reasoning: "Let me search.", toolCalls: [{ name: "gmail_search" }] }, "OK");
    const model = await addModel(api, script, { api: format });
    expect((await runAgent(api, model.id)).caseRuns).toMatchObject([
      { status: "PASSED", toolCalls: [{ name: "gmail.search" }] },
    ]);
    expect(model.requests[1]?.text).toContain("Let me search.");
  });

  it.each([{ content: 'OK. {"name": "gmail_search", "arguments": {}}' }, { reasoning: "<tool_call>gmail_search" }])(
    "errors when it writes a call as text: %j",
    async (reply) => {
      const api = await server.workspace();
      const { caseRuns } = await runAgent(api, (await addModel(api, () => reply)).id);
      expect(caseRuns[0].error).toEqual({
        code: "TOOL_CALL_AS_TEXT",
        message: expect.stringContaining("--tool-call-parser"),
      });
    },
  );

  it("has its run say which parameter was not sent", async () => {
    const api = await server.workspace();
    const refusal = modelError(400, "Unsupported parameter: 'reasoning_effort'");
    const model = await addModel(api, ({ body }) => (body.reasoning_effort ? refusal : "OK"), {
      parameters: { reasoning_effort: "high" },
    });
    const { id } = await runAgent(api, model.id);
    const { run } = await api.graphql("query ($id: ID!) { run(id: $id) { warnings { code } } }", { id });
    expect(run.warnings).toEqual([{ code: "PARAMETER_NOT_SENT" }]);
  });

  it("signs in with Entra ID, which an edit keeps and a new URL drops", async () => {
    const api = await server.workspace();
    const authority = await agentServer(() => ({ body: { access_token: "issued", expires_in: 3599 } }));
    const entra = { tenantId: "acme", clientId: "app", clientSecret: "hush-hush", authority: authority.url };
    const model = await addModel(api, undefined, { entra });
    await update(api, "Model", model.id, { apiKey: null, headers: {} });
    await runAgent(api, model.id);
    expect(model.requests[0]?.headers.authorization).toBe("Bearer issued");
    await update(api, "Model", model.id, { baseUrl: authority.url });
    expect((await api.graphql("{ models { nodes { entraClientId } } }")).models.nodes).toEqual([
      { entraClientId: null },
    ]);
  });
});

it("keeps what a published file omits of a model, but gives no key to another URL", async () => {
  const api = await server.workspace();
  const [{ url: baseUrl }, elsewhere] = [await modelServer(), await modelServer()];
  async function publish(bot: object) {
    const file = suiteOf({ model: "bot", instructions: "Help." }, ["Hi"], { models: { bot } });
    await api.graphql("mutation ($file: JSON!) { publishSuiteFile(input: { file: $file }) { __typename } }", { file });
    return (await api.graphql("{ models { nodes { hasApiKey headerNames inputPrice cachedInputPrice concurrency } } }"))
      .models.nodes;
  }
  const plain = { inputPrice: 2, cachedInputPrice: 1, concurrency: 3 };
  const kept = { hasApiKey: true, headerNames: ["x-team"], ...plain };
  await publish({ baseUrl, apiKey: "sk-key", headers: { "x-team": "a" }, ...plain });
  expect(await publish({ baseUrl })).toEqual([kept]);
  expect(await publish({ baseUrl, api: "responses" })).toEqual([kept, kept]);
  expect((await publish({ baseUrl: elsewhere.url }))[2]).toMatchObject({
    hasApiKey: false,
    headerNames: [],
    inputPrice: null,
  });
});

it.each([
  [
    "alike",
    [
      [3, 4],
      [4, 3],
    ],
    { status: "PASSED", scores: [{ value: 0.96, judgeModel: "embedder" }] },
  ],
  [
    "opposed",
    [
      [1, 0],
      [-1, 0],
    ],
    { status: "FAILED", scores: [{ value: 0 }] },
  ],
  [
    "zeros",
    [
      [0, 0],
      [0, 0],
    ],
    { status: "ERRORED", error: { code: "BAD_REPLY" } },
  ],
  ["of two lengths", [[1], [1, 0]], { status: "ERRORED", error: { code: "BAD_REPLY" } }],
  ["too few", [[1, 0]], { status: "ERRORED", error: { code: "BAD_REPLY" } }],
])("scores Similarity when the embeddings are %s", async (_, vectors, expected) => {
  const api = await server.workspace();
  const agent = await addHttpAgent(api, () => "Fine");
  const judge = await addModel(api, () => ({
    status: 200,
    body: { data: vectors.map((embedding, index) => ({ index, embedding })) },
  }));
  const metrics = [{ name: "Similarity", options: { model: "embedder" } }];
  await addCases(api, { targetId: agent.id }, [{ metrics, judgeModelId: judge.id }]);
  expect((await runToEnd(api, { targetId: agent.id })).caseRuns).toMatchObject([expected]);
  expect(judge.requests).toMatchObject([
    { path: "/v1/embeddings", body: { model: "embedder", input: ["Fine", "OK"] } },
  ]);
});
