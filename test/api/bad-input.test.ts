import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { furnish } from "../support/furnish.ts";
import { startHttpServer } from "../support/http-server.ts";
import { startModelServer } from "../support/model-server.ts";
import { serverForFile } from "../support/server.ts";
import { argumentsFor, pathsOf } from "../support/surface/arguments.ts";
import { allOperations, type Reply } from "../support/surface/operations.ts";

const server = await serverForFile({ PROOFRUN_RATE_LIMIT: "1000000" });
const [model, { url, close }] = await Promise.all([startModelServer(), startHttpServer()]);
afterAll(() => Promise.all([model.close(), close()]));
const api = await server.workspace();
const setting = { url, ids: await furnish(api, { modelUrl: model.url, url }) };

const nested = (depth: number) => JSON.parse(`${'{"a":['.repeat(depth)}1${"]}".repeat(depth)}`);
const AWKWARD_TEXT = ["a\0b", "\ud800", "", " ", "__proto__", "constructor", "%_\\", "'; --", "x".repeat(5000)];
const AWKWARD_VALUES = [
  ...AWKWARD_TEXT,
  ...[null, true, -1, 0.5, 2 ** 31, 2 ** 53, 1e308, [], {}, [null], nested(40), nested(1000)],
  ...["a\0b", "\ud800", "__proto__"].flatMap((text) => [[text], { [text]: "a" }, { a: text }]),
];
const anyValue = fc.oneof({ arbitrary: fc.constantFrom(...AWKWARD_VALUES), weight: 4 }, fc.jsonValue({ maxDepth: 2 }));

const RUNS_PER_FIELD = Number(process.env.FUZZ_RUNS ?? 3);

const operations = (await allOperations(server.admin)).filter(({ shape }) => pathsOf(shape).length > 0);

/** A request that is turned away before its input is read would prove nothing, so that fails too. */
function expectHandled({ status, text }: Reply) {
  expect(status).toBeLessThan(500);
  expect(text).not.toContain("Proofrun itself failed");
  expect([401, 403, 429]).not.toContain(status);
  expect(text).not.toMatch(/lacks the scope|Only the admin token/);
}

test.each(operations)("$name never fails internally on bad input", async (operation) => {
  const caller = /workspace/i.test(operation.name) ? server.admin : api;
  const paths = pathsOf(operation.shape);
  const property = fc.asyncProperty(
    fc.constantFrom(...paths),
    anyValue,
    fc.boolean(),
    async (path, value, generous) => {
      expectHandled(await operation.send(caller, argumentsFor(operation, setting, generous, path, value)));
    },
  );
  const withNul = paths.map((path) => [path, "a\0b", true]);
  await fc.assert(property, {
    seed: 8,
    numRuns: paths.length * (RUNS_PER_FIELD + 1),
    examples: withNul,
    endOnFailure: true,
  });
});

test.each(["/graphql", "/mcp", "/api/v1/eval_suites"])("%s refuses a body that is not usable JSON", async (path) => {
  const deep = `${"[".repeat(200_000)}${"]".repeat(200_000)}`;
  const inVariable = `{"query": "query ($l: JSON) { runs(labels: $l) { __typename } }", "variables": {"l": ${deep}}}`;
  for (const body of ["", "{", "null", "1e999", "\0", deep, inVariable]) {
    const reply = await api.rest("POST", path, body, { accept: "application/json, text/event-stream" });
    expectHandled(reply);
    expect(reply.text, body.slice(0, 20)).toMatch(/error|detail/);
  }
});
