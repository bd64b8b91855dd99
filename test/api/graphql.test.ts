import { request } from "node:http";
import { buildClientSchema, getIntrospectionQuery, parse, validate } from "graphql";
import { auditServer } from "graphql-http";
import { describe, expect, it, onTestFinished } from "vitest";
import { EXAMPLES } from "../../server/api/graphql/transport/graphiql.ts";
import { LIMITS } from "../../server/platform/core/limits.ts";
import { apiAt } from "../support/api.ts";
import { addCases, create } from "../support/arrange.ts";
import { serverForFile, startServer } from "../support/server.ts";

const server = await serverForFile();
const { admin } = server;
const { __schema } = await admin.graphql(getIntrospectionQuery());

it("passes every MUST and SHOULD of the GraphQL over HTTP audit", async () => {
  const fetchFn = (url, init) =>
    fetch(url, { ...init, headers: { ...init?.headers, authorization: `Bearer ${admin.token}` } });
  const results = await auditServer({ url: `${server.url}/graphql`, fetchFn });
  const required = results.filter(({ name }) => !name.startsWith("MAY"));
  expect(required.length).toBeGreaterThan(30);
  expect(required.filter(({ status }) => status !== "ok").map(({ name, reason }) => `${name}: ${reason}`)).toEqual([]);
});

it("describes every type, field, argument and enum value", () => {
  const undescribed = (item, path: string) => [
    ...(item.description ? [] : [path]),
    ...[item.fields, item.inputFields, item.enumValues, item.args]
      .flatMap((parts) => parts ?? [])
      .flatMap((part) => undescribed(part, `${path}.${part.name}`)),
  ];
  const types = __schema.types.filter(({ name }) => !name.startsWith("__"));
  expect(types.flatMap((type) => undescribed(type, type.name))).toEqual([]);
});

it("serves GraphiQL to a browser with no token, with examples that are valid", async () => {
  const page = await fetch(`${server.url}/graphql`, { headers: { accept: "text/html" } });
  expect(await page.text()).toContain("Proofrun GraphiQL");
  const schema = buildClientSchema({ __schema });
  expect(Object.values(EXAMPLES).flatMap((query) => validate(schema, parse(query)))).toEqual([]);
});

describe("an error", () => {
  const CREATE = "mutation ($input: CreateTestCasesInput!) { createTestCases(input: $input) { id } }";

  it("names every field of bad input, and nothing is stored", async () => {
    const targetId = await create(admin, "Agent", { name: "Strict" });
    const good = { name: "Good", input: "Hi", expectedOutput: "OK", metrics: [{ name: "Contains" }] };
    const cases = [
      good,
      { ...good, name: " " },
      { ...good, expectedOutput: null },
      { ...good, metrics: [] },
      { ...good, metrics: [{ name: "Nope" }] },
      { ...good, metrics: [{ name: "Contains", threshold: 1.5 }] },
      { ...good, rubric: "Is kind" },
      { ...good, input: "a\0b" },
    ];

    const { code, field, issues } = await admin.refusal(CREATE, { input: { targetId, cases } });

    expect({ code, field }).toEqual({ code: "BAD_USER_INPUT", field: "cases.1.name" });
    expect(issues.map((issue) => issue.field)).toEqual([
      "cases.1.name",
      "cases.2.expectedOutput",
      "cases.3.metrics",
      "cases.4.metrics.0.name",
      "cases.5.metrics.0.threshold",
      "cases.6.rubric",
      "cases.7.input",
    ]);
    const { target } = await admin.graphql("query ($id: ID!) { target(id: $id) { testCases { totalCount } } }", {
      id: targetId,
    });
    expect(target.testCases.totalCount).toBe(0);
  });

  it("names the variable that has the wrong type", async () => {
    expect(await admin.refusal(CREATE, { input: { cases: [{ name: 1, input: "" }] } })).toMatchObject({
      code: "BAD_USER_INPUT",
      field: "input.cases.0.name",
    });
  });

  it("has a code when the document is at fault", async () => {
    expect((await admin.refusal("{ nope }")).code).toBe("GRAPHQL_VALIDATION_FAILED");
    expect((await admin.refusal("{")).code).toBe("GRAPHQL_PARSE_FAILED");
  });
});

it("pages forwards and backwards by cursor", async () => {
  const id = await create(admin, "Agent", { name: "Paged" });
  await addCases(admin, { targetId: id }, [{}, {}, {}]);
  const query = `query ($id: ID!, $first: Int, $after: String, $last: Int, $before: String) {
    target(id: $id) {
      testCases(first: $first, after: $after, last: $last, before: $before) {
        nodes { name } pageInfo { hasNextPage endCursor }
      }
    }
  }`;
  const page = async (args) => (await admin.graphql(query, { id, ...args })).target.testCases;

  const first = await page({ first: 2 });
  const second = await page({ first: 2, after: first.pageInfo.endCursor });

  expect(first).toMatchObject({ nodes: [{ name: "Case 1" }, { name: "Case 2" }], pageInfo: { hasNextPage: true } });
  expect(second).toMatchObject({ nodes: [{ name: "Case 3" }], pageInfo: { hasNextPage: false } });
  expect((await page({ last: 2, before: second.pageInfo.endCursor })).nodes).toEqual(first.nodes);
  expect(await admin.refusal(query, { id, after: "x" })).toMatchObject({ code: "BAD_USER_INPUT", field: "after" });
  expect(await admin.refusal(query, { id, first: 1001 })).toMatchObject({ code: "BAD_USER_INPUT", field: "first" });
});

describe("a request past a limit", () => {
  it.each([
    ["too deep", `{ runs(first: 1) { nodes { ${"sourceRun { ".repeat(20)} id ${"}".repeat(20)} } } }`, /levels deep/],
    ["too costly", "{ runs(first: 1000) { nodes { caseRuns(first: 1000) { nodes { id } } } } }", /smaller pages/],
    [
      "for many files",
      `{ ${[..."abcdef"].map((alias) => `${alias}: exportTestCases { text }`)} }`,
      /one file at a time/,
    ],
    ["too long", `{ ${"serverVersion ".repeat(LIMITS.queryTokens)} }`, /5000 tokens/],
  ])("is refused when its query is %s", async (_, query, message) => {
    expect((await admin.refusal(query)).message).toMatch(message);
  });

  it("is refused when fragments multiply it", async () => {
    const fragments = Array.from({ length: 40 }, (_, n) => `fragment F${n} on Query { ...F${n + 1} ...F${n + 1} }`);
    const query = `{ ...F0 } ${fragments.join(" ")} fragment F40 on Query { serverVersion }`;
    expect((await admin.refusal(query)).code).toBe("TOO_LARGE");
  });

  it("is refused on its declared length, before its body is read", async () => {
    const headers = { authorization: `Bearer ${admin.token}`, "content-length": LIMITS.requestBytes + 1 };
    const sending = request(`${server.url}/graphql`, { method: "POST", headers });
    const status = await new Promise((resolve) =>
      sending.on("response", (reply) => resolve(reply.statusCode)).write("{"),
    );
    sending.destroy();
    expect(status).toBe(413);
  });

  it("is told when to try again if its token is too fast, and other tokens are not held up", async () => {
    const limited = await startServer({ PROOFRUN_RATE_LIMIT: "2" }, { worker: false });
    onTestFinished(limited.stop);
    const api = await limited.workspace();
    const ask = (asker) => asker.rest("POST", "/graphql", { query: "{ serverVersion }" });

    const [first, second, third] = [await ask(api), await ask(api), await ask(api)];

    expect([first, second, third, await ask(limited.admin)].map(({ status }) => status)).toEqual([200, 200, 429, 200]);
    expect(Number(third.headers.get("retry-after"))).toBeGreaterThan(0);
    expect(third.body.errors[0].extensions.code).toBe("RATE_LIMITED");
  });
});

describe("the operator's routes", () => {
  it("say that the server is up, with no token", async () => {
    for (const path of ["/healthz", "/readyz"]) expect((await fetch(server.url + path)).status).toBe(200);
  });

  it("give metrics to the default workspace alone", async () => {
    const { text } = await (await admin.withScopes(["run:read"])).rest("GET", "/metrics");
    expect(text).toMatch(/^proofrun_queue_depth 0$.*^proofrun_queue_age_seconds 0$.*^proofrun_workers 1$/ms);
    expect((await (await server.workspace()).rest("GET", "/metrics")).status).toBe(403);
    expect((await apiAt(server.url, "unknown").rest("GET", "/metrics")).status).toBe(401);
  });
});
