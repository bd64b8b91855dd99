import { describe, expect, test } from "vitest";
import { apiAt } from "../support/api.ts";
import { addCases, addHttpAgent, create, runToEnd } from "../support/arrange.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile();

// Each case is over half a batch, so each is read alone.
const COUNT = 10;
const contextOf = (index: number) => Array(3).fill(`${index}\u2028`.repeat(400_000));
const NAMES = Array.from({ length: COUNT }, (_, index) => `Case ${index + 1}`);

const api = await server.workspace();
const targetId = await create(api, "Agent", { name: "Never called", http: { url: "http://127.0.0.1:9" } });
const ids = await addCases(
  api,
  { targetId },
  NAMES.map((_, index) => ({ context: contextOf(index) })),
);

const get = (path: string, token = api.token) =>
  fetch(server.url + path, { headers: { authorization: `Bearer ${token}` } });

describe("a list of large cases", () => {
  const path = `/tests/agents/${targetId}/test-cases`;

  test("is streamed whole by REST, or up to its limit", async () => {
    const whole = await get(path);
    expect(whole.headers.get("content-length")).toBeNull();
    const cases = await whole.json();
    expect(cases.map(({ name }) => name)).toEqual(NAMES);
    expect(cases[9].context[2] === contextOf(9)[2]).toBe(true);

    const page = await get(`${path}?limit=3&after=${ids[0]}`);
    expect(page.headers.get("link")).toContain(`after=${ids[3]}`);
    expect((await page.json()).map(({ name }) => name)).toEqual(NAMES.slice(1, 4));
  });

  test("ends early in GraphQL only when the large fields are asked for", async () => {
    async function page(fields: string) {
      const query = `query ($targetId: ID!) { target(id: $targetId) { testCases { edges { node { ${fields} } } pageInfo { hasNextPage } } } }`;
      const { edges, pageInfo } = (await api.graphql(query, { targetId })).target.testCases;
      return [edges.length, pageInfo.hasNextPage];
    }
    expect(await page("name")).toEqual([COUNT, false]);
    expect(await page("input metrics { name }")).toEqual([COUNT, false]);
    expect(await page("... on CaseContent { context }")).toEqual([7, true]);
  });

  test("is exported as a download", async () => {
    const response = await get(`/api/v1/targets/${targetId}/export?format=jsonl`);
    expect(response.headers.get("content-disposition")).toContain("never-called-cases.jsonl");
    const records = (await response.text())
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    expect(records.map(({ name }) => name)).toEqual(NAMES);
    expect(records[9].context[2] === contextOf(9)[2]).toBe(true);
  });
});

test("a download is the file that GraphQL gives, for those who may read it", async () => {
  const agent = await addHttpAgent(api, () => "OK");
  await addCases(api, { targetId: agent.id }, [{}, {}]);
  const { id } = await runToEnd(api, { targetId: agent.id });
  const path = `/api/v1/eval_runs/${id}/export`;
  const { exportResults } = await api.graphql(
    "query ($id: ID!) { exportResults(runId: $id, format: CSV) { base64 } }",
    { id },
  );
  expect(Buffer.from(await (await get(`${path}?format=csv`)).arrayBuffer()).toString("base64")).toBe(
    exportResults.base64,
  );

  const statusFor = async (token: string, route = path) => (await apiAt(server.url, token).rest("GET", route)).status;
  expect(await statusFor("unknown")).toBe(401);
  expect(await statusFor((await api.withScopes(["target:read"])).token)).toBe(403);
  expect(await statusFor((await server.workspace()).token)).toBe(404);
  expect(await statusFor(api.token, `${path}?format=doc`)).toBe(422);
  expect(await statusFor(api.token, `/api/v1/targets/${targetId}/export?format=xlsx`)).toBe(413);
});
