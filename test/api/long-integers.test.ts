import { once } from "node:events";
import { expect, it, onTestFinished } from "vitest";
import WebSocket from "ws";
import { addHttpAgent, runToEnd } from "../support/arrange.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile();
const ID = "9007199254740993";
const NEIGHBOUR = "9007199254740992";
const CASE = `"input": "Cancel it", "expectedOutput": ${ID}, "variables": {"id": ${ID}}, "toolResults": {"find": [${ID}]},
  "expectedToolCalls": [{"name": "cancel", "arguments": {"id": ${ID}}}], "metrics": [{"name": "ToolCorrectness"}]`;
const CREATE = "mutation ($input: CreateTestCasesInput!) { createTestCases(input: $input) { id } }";

async function setUp(calledWith = ID) {
  const api = await server.workspace();
  const body = `{"answer": {"order": ${ID}}, "calls": [{"name": "cancel", "arguments": {"id": ${calledWith}}}]}`;
  const agent = await addHttpAgent(api, () => body, {
    outputPath: "answer",
    toolCallsPath: "calls",
    bodyTemplate: { id: "{{variables.id}}", results: "{{toolResults}}" },
  });
  const input = `{"targetId": "${agent.id}", "cases": [{"name": "One", ${CASE}}]}`;
  const created = await api.rest("POST", "/graphql", `{"query": "${CREATE}", "variables": {"input": ${input}}}`);
  expect(created.body.errors).toBeUndefined();
  const textOf = async (query: string) => (await api.rest("POST", "/graphql", { query })).text;
  return { api, agent, textOf, testCaseId: created.body.data.createTestCases[0].id };
}

it.each([
  [ID, "PASSED"],
  [`"${ID}"`, "PASSED"],
  [NEIGHBOUR, "FAILED"],
  ["9007199254740995", "FAILED"],
])("a call with the id %s is %s, and every digit is sent, stored and shown", async (calledWith, status) => {
  const { api, agent, textOf, testCaseId } = await setUp(calledWith);
  const { caseRuns } = await runToEnd(api, { testCaseId });

  expect(agent.requests[0].text).toBe(`{"id":${ID},"results":{"find":[${ID}]}}`);
  expect(await textOf(`{ caseRun(id: "${caseRuns[0].id}") { status output toolCalls { arguments } } }`)).toBe(
    `{"data":{"caseRun":{"status":"${status}","output":"{\\"order\\":${ID}}","toolCalls":[{"arguments":{"id":${calledWith}}}]}}}`,
  );
});

it.each(["CSV", "XLSX", "JSON", "JSONL", "YAML"])("an export as %s imports as the same case", async (format) => {
  const { api, agent } = await setUp();
  const { exportTestCases: file } = await api.graphql(
    `{ exportTestCases(targetId: "${agent.id}", format: ${format}) { fileName base64 text } }`,
  );
  const query = "mutation ($input: ImportTestCasesInput!) { importTestCases(input: $input) { unchanged } }";
  const input = { targetId: agent.id, fileName: file.fileName, base64: file.base64 };
  expect(await api.graphql(query, { input })).toEqual({ importTestCases: { unchanged: 1 } });
  expect(file.text ?? "").not.toContain("\ufdd0");
});

it("keeps an integer that is written in the query, and gives it over server-sent events and a socket", async () => {
  const { api, testCaseId } = await setUp();
  const query = `mutation { updateTestCase(id: "${testCaseId}", input: { variables: { n: -${ID} } }) { variables } }`;
  const events = await api.rest("POST", "/graphql", { query }, { accept: "text/event-stream" });
  expect(events.text).toContain(`{"n":-${ID}}`);

  const socket = new WebSocket(`${api.url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "connection_init", payload: { authorization: `Bearer ${api.token}` } }));
  await once(socket, "message");
  const update = `mutation ($v: JSON) { updateTestCase(id: \\"${testCaseId}\\", input: { variables: $v }) { variables } }`;
  socket.send(`{"id": "1", "type": "subscribe", "payload": {"query": "${update}", "variables": {"v": {"m": ${ID}}}}}`);
  expect(String(await once(socket, "message"))).toContain(`{"m":${ID}}`);
});
