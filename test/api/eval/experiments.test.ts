import fs from "node:fs";
import { expect, test } from "vitest";
import { addModel, create, finished, runToEnd } from "../../support/arrange.ts";
import { modelError } from "../../support/model-server.ts";
import { runProofrun } from "../../support/process.ts";
import { serverForFile } from "../../support/server.ts";
import { addSuite, command, readSuite } from "../../support/suites.ts";
import { modelServer, settingsFor, suiteOf, written } from "./suites.ts";

const server = await serverForFile();
const INPUTS = Array.from({ length: 12 }, (_, index) => `Question ${index}`);
const STARTED = "id judgeName isJudgeNamed variants { id name run { id } }";
const START = `mutation ($input: StartExperimentInput!) { started: startExperiment(input: $input) { ${STARTED} } }`;
const RUN_FILE = `mutation ($input: RunSuiteFileInput!) { runSuiteFile(input: $input) { experiment { ${STARTED} } } }`;
const DRAFT = "mutation ($id: ID!, $targetId: ID) { draftVariant(id: $id, targetId: $targetId) { id number label } }";
const READ = `query ($id: ID!) { experiment(id: $id) {
  results { findings gate { verdict } standings { passRate { value high } difference { value } undecided cost alike isUnbeaten } }
  cases(onlyDisagreements: true) { totalCount nodes { name cells { passed failed undecided } } }
} }`;

async function ended(api, started) {
  for (const { run } of started.variants) await finished(api, run.id);
  return { ...started, ...(await api.graphql(READ, { id: started.id })).experiment };
}

const runFile = async (api, file) =>
  ended(api, (await api.graphql(RUN_FILE, { input: { file } })).runSuiteFile.experiment);
const priced = (baseUrl: string, price: number) => ({ baseUrl, inputPrice: price, outputPrice: price });

test("a matrix runs every combination, and every report shows the variants", async () => {
  const { url } = await modelServer(({ body }) =>
    body.model === "big" || /long/.test(body.messages[0].content) ? "OK" : "No",
  );
  const { file, beside, read } = written(
    suiteOf(undefined, INPUTS, {
      models: { small: priced(url, 1), big: priced(url, 10) },
      matrix: { model: ["small", "big"], instructions: [{ file: "short.md" }, { file: "a|b.md" }] },
    }),
  );
  fs.writeFileSync(beside("short.md"), "Be short.");
  fs.writeFileSync(beside("a|b.md"), "Be long.");
  const api = await server.workspace();
  const flags = ["json", "markdown", "junit"].flatMap((format) => [`--${format}`, beside(format)]);
  const { code, stdout, stderr } = await runProofrun(["eval", file, ...flags], settingsFor(api));

  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/B ★ +small \/ a\|b.md +100% \(.*\+100 \(.* C D +1.00 +0.00018 +180 /);
  expect(stdout).toContain("No judge was named, so the judge of every variant is small.");
  expect(stdout).toContain("Of B, C and D, B costs the least.");
  const { variants, experiment } = JSON.parse(read("json"));
  expect(variants.map(({ name, run }) => [name, run.status])).toEqual([
    ["small / short.md", "FAILED"],
    ["small / a|b.md", "PASSED"],
    ["big / short.md", "PASSED"],
    ["big / a|b.md", "PASSED"],
  ]);
  expect(read("markdown")).toContain("| B ★ | `small / a¦b.md` | 100%");
  expect(read("junit").match(/<testsuite /g)).toHaveLength(4);
  const { body } = await api.rest("GET", `/api/v1/experiments/${experiment.id}`);
  expect(body.variants.map(({ standing }) => standing.unbeaten)).toEqual([false, true, false, false]);
});

test("the guard swaps the model of an agent in code for each variant", async () => {
  const { url, requests } = await modelServer(() => "No");
  const models = { small: { baseUrl: url }, big: { baseUrl: url } };
  const { file, beside } = written(
    suiteOf({ module: "./agent.mjs" }, ["Hi"], { models, matrix: { model: ["small", "big"] } }),
  );
  fs.writeFileSync(
    beside("agent.mjs"),
    `export default async (content) => {
      const body = JSON.stringify({ model: "its-own", messages: [{ role: "user", content }] });
      const headers = { "content-type": "application/json" };
      const reply = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", headers, body });
      return (await reply.json()).choices[0].message.content;
    };`,
  );
  const { code, stdout, stderr } = await runProofrun(["eval", file], settingsFor(await server.workspace()));
  expect(code, stderr + stdout).toBe(1);
  const asked = requests.filter(({ body }) => body.messages[0].content === "Hi");
  expect(asked.map(({ body }) => body.model).sort()).toEqual(["big", "small"]);
});

test("errors make a variant neither worse nor cheaper, and are no disagreement", async () => {
  const { url } = await modelServer(({ body }) =>
    body.model === "flaky" && body.messages.at(-1).content !== INPUTS[0] ? modelError(400, "Broken") : "OK",
  );
  const models = { steady: priced(url, 1), flaky: priced(url, 1) };
  const file = suiteOf({}, INPUTS, { models, matrix: { model: ["steady", "flaky"] } });
  const { results, cases } = await runFile(await server.workspace(), file);
  expect(results.standings).toMatchObject([
    { alike: ["B"], isUnbeaten: null },
    { alike: ["A"], isUnbeaten: null, cost: null, undecided: 11, passRate: { high: 100 } },
  ]);
  expect(cases.totalCount).toBe(0);
});

test("one judge scores every variant", async () => {
  const judges: string[] = [];
  const { url } = await modelServer(({ body }) => {
    if (!body.response_format) return `Answer of ${body.model}`;
    judges.push(body.model);
    return JSON.stringify({ reason: "Fine.", score: 10 });
  });
  const models = { one: { baseUrl: url }, two: { baseUrl: url } };
  await runFile(
    await server.workspace(),
    suiteOf({}, ["Hi"], { models, metrics: ["GEval"], matrix: { model: ["one", "two"] } }),
  );
  expect(judges).toEqual(["one", "one"]);
});

test("a variant is no evidence, trend point, latest result or baseline, and a winner becomes a draft", async () => {
  const api = await server.workspace();
  const script = ({ body }) => (body.messages[0].content.includes("Second") ? "OK" : "No");
  const { suiteId, targetId } = await addSuite(api, {}, [{}], script);
  const input = {
    suiteId,
    labels: { branch: "main" },
    variants: [{ name: "Live" }, { name: "New", instructions: "Second" }],
  };
  const { variants, results, cases } = await ended(api, (await api.graphql(START, { input })).started);
  expect(results.gate.verdict).toBe("PASSED");
  expect(cases.nodes).toMatchObject([{ cells: [{ failed: 1 }, { passed: 1 }] }]);
  expect(
    await readSuite(api, suiteId, "trend { nodes { __typename } } testCases { nodes { latestCaseRun { id } } }"),
  ).toEqual({
    trend: { nodes: [] },
    testCases: { nodes: [{ latestCaseRun: null }] },
  });

  const rescored = await finished(api, (await command(api, "rescoreRun", variants[1].run.id)).id);
  const { id } = await runToEnd(api, { suiteId });
  for (const baselineId of [variants[0].run.id, rescored.id]) {
    const query =
      "query ($id: ID!, $input: GateInput!) { run(id: $id) { gate(input: $input) { comparison { pValue } } } }";
    expect((await api.graphql(query, { id, input: { baselineId } })).run.gate.comparison).toBeNull();
  }

  expect((await api.graphql(DRAFT, { id: variants[1].id })).draftVariant).toMatchObject({ number: 2, label: "New" });
  expect((await api.graphql(DRAFT, { id: variants[0].id })).draftVariant.number).toBe(1);
  const { target } = await api.graphql(`{ target(id: "${targetId}") { liveVersion { number } } }`);
  expect(target.liveVersion.number).toBe(1);
  const ofVersions = await runFile(api, suiteOf("Support", ["Hi"], { matrix: { version: [1, 2] } }));
  expect(ofVersions.results.standings.map(({ passRate }) => passRate.value)).toEqual([0, 100]);
});

test("a cheap variant that failed is not recommended, and raises no alarm", async () => {
  const api = await server.workspace();
  const { url } = await modelServer(({ body }) =>
    body.model === "cheap" && body.messages.at(-1).content === "Question 0" ? "No" : "OK",
  );
  await api.graphql(
    `mutation { createWebhook(input: { name: "Alerts", url: "${url}", events: [RUN_FAILED, RUN_FINISHED] }) { secret } }`,
  );
  const models = { cheap: priced(url, 1), fair: priced(url, 2), dear: priced(url, 3) };
  const { results } = await runFile(
    api,
    suiteOf({}, INPUTS.slice(0, 3), { models, matrix: { model: Object.keys(models) } }),
  );
  expect(results.findings.slice(1, 3)).toEqual(["Even so, A failed.", "Of B and C, B costs the least."]);
  const { webhooks } = await api.graphql("{ webhooks { nodes { deliveries { nodes { event } } } } }");
  expect(webhooks.nodes[0].deliveries.nodes).toEqual(Array(3).fill({ event: "RUN_FINISHED" }));
});

test("a file's variant is drafted only on a model that answers as its own did", async () => {
  const api = await server.workspace();
  const { url } = await addModel(api);
  const targetId = await create(api, "Agent", { name: "Support" });
  const models = { scripted: { baseUrl: url }, other: { baseUrl: url } };
  const { variants } = await runFile(api, suiteOf({}, ["Hi"], { models, matrix: { model: ["scripted", "other"] } }));
  expect((await api.graphql(DRAFT, { id: variants[0].id, targetId })).draftVariant.number).toBe(2);
  expect((await api.refusal(DRAFT, { id: variants[1].id, targetId })).message).toContain("Add one first");
});

test.each([
  [{ matrix: { model: ["m"] } }, "matrix: Must make from 2 to 20 variants, and makes 1."],
  [{ matrix: { instructions: [..."abcdefg"], maxSteps: [1, 2, 3] } }, "and makes 21."],
  [{ matrix: { model: ["m", "missing"] } }, 'matrix.model.1: No model is called "missing"'],
  [{ matrix: { instructions: [{ file: "a.md" }, "b"] } }, "matrix.instructions.0: Names a file"],
  [{ variants: [{ name: "A" }, { name: "A" }] }, "Two variants have the same name."],
  [
    { target: { module: "./agent.js" }, matrix: { instructions: ["a", "b"] } },
    "What can be is: model, prompt, target.",
  ],
  [
    { target: { module: "./agent.js", guard: false }, matrix: { model: ["m", "n"] } },
    "matrix.model.0: Needs the guard",
  ],
])("refuses %j", async (fields, message) => {
  const api = await server.workspace();
  const file = suiteOf({}, ["Hi"], { models: { m: { baseUrl: (await modelServer()).url } }, ...fields });
  expect((await api.refusal(RUN_FILE, { input: { file } })).message).toContain(message);
  expect((await api.graphql("{ runs { nodes { id } } }")).runs.nodes).toEqual([]);
});
