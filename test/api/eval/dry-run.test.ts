import fs from "node:fs";
import { expect, it } from "vitest";
import { finished } from "../../support/arrange.ts";
import { runProofrun } from "../../support/process.ts";
import { serverForFile } from "../../support/server.ts";
import { agentServer, modelServer, settingsFor, suiteOf, written } from "./suites.ts";

const server = await serverForFile();
const STORED = "{ runs { nodes { id } } suites { nodes { id } } }";

it("counts a file's calls, and makes, stores and writes nothing", async () => {
  const [api, model] = await Promise.all([server.workspace(), modelServer()]);
  const cases = [
    { input: "One", expectedOutput: "OK" },
    { turns: [{ input: "Two" }, { input: "Three", rubric: "Polite" }], rubric: "Helpful", expectedOutput: "OK" },
    { input: "Off", expectedOutput: "OK", enabled: false },
  ];
  const models = { small: { model: "small", baseUrl: model.url } };
  const { file, beside, read } = written(suiteOf({ model: "small", instructions: "Help." }, [], { models, cases }));
  fs.writeFileSync(beside("report.json"), "Earlier");
  const flags = ["--dry-run", "--trials", "3", "--publish", "--json", beside("report.json")];
  const { code, stdout, stderr } = await runProofrun(["eval", file, ...flags], settingsFor(api));
  expect(stdout + stderr).toMatch(/2 cases, 3 trials each.*Target +9 calls.*Judge +6 calls/s);
  expect([code, read("report.json"), model.requests]).toEqual([0, "Earlier", []]);
  expect(await api.graphql(STORED)).toEqual({ runs: { nodes: [] }, suites: { nodes: [] } });
});

it("refuses in a dry run what it would refuse in a real one", async () => {
  const input = { file: suiteOf({ url: "http://127.0.0.1:9" }, ["OK"], { metrics: ["Nonesuch"] }) };
  const preview = "mutation ($input: RunSuiteFileInput!) { previewSuiteFile(input: $input) { caseCount } }";
  await expect((await server.workspace()).graphql(preview, { input })).rejects.toThrow(/Not an installed metric/);
});

it("draws the cases that must pass first, and makes a sample no evidence for its published suite", async () => {
  const [api, agent] = await Promise.all([server.workspace(), agentServer(() => "OK")]);
  const cases = [..."abcdefgh"].map((input) => ({ input, expectedOutput: "OK", mustPass: "cf".includes(input) }));
  const input = { file: suiteOf({ url: agent.url }, [], { cases }), limit: 2, publish: true };
  const start = `mutation ($input: RunSuiteFileInput!) {
    runSuiteFile(input: $input) { run { id suite { id } warnings { code } } publication { cases { created } } } }`;
  const { run, publication } = (await api.graphql(start, { input })).runSuiteFile;
  await finished(api, run.id);
  expect(agent.requests.map(({ body }) => body.input).sort()).toEqual(["c", "f"]);
  expect([run.suite, run.warnings, publication.cases.created]).toEqual([null, [{ code: "SAMPLED" }], 8]);
});
