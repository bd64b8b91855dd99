import fs from "node:fs";
import { expect, it } from "vitest";
import { readSnapshot } from "../../../server/cli/eval/baseline-file.ts";
import { finished } from "../../support/arrange.ts";
import { runProofrun } from "../../support/process.ts";
import { serverForFile } from "../../support/server.ts";
import { agentServer, settingsFor, suiteOf, written } from "./suites.ts";

const server = await serverForFile();
const INPUTS = [..."abcdefghij"];

/** Each run is in a workspace of its own, so that the snapshot is all that two have in common. */
async function ran({ failing = "", crashing = "", inputs = INPUTS, options = {} }) {
  const api = await server.workspace();
  const agent = await agentServer(({ body }) =>
    crashing.includes(body.input) ? { status: 400 } : failing.includes(body.input) ? "No" : "OK",
  );
  const cases = inputs.map((input) => ({ name: input.toLowerCase(), input, expectedOutput: "OK", tags: [input] }));
  const input = { file: suiteOf({ url: agent.url }, [], { cases }), ...options };
  const start = "mutation ($input: RunSuiteFileInput!) { runSuiteFile(input: $input) { run { id } } }";
  const { id } = (await api.graphql(start, { input })).runSuiteFile.run;
  await finished(api, id);
  const query = `query ($id: ID!, $input: GateInput) { run(id: $id) { gate(input: $input) {
    verdict reason comparison { pValue brokenCount unclearCount warnings { code } } } } }`;
  return {
    snapshot: (await api.graphql("query ($id: ID!) { run(id: $id) { snapshot } }", { id })).run.snapshot,
    against: async ({ snapshot }, policy = {}) =>
      (await api.graphql(query, { id, input: { baselineSnapshot: snapshot, passThreshold: 0, ...policy } })).run.gate,
  };
}

it("holds a snapshot to the rules of any baseline", async () => {
  const [whole, narrowed, edited, worse, crashed] = await Promise.all([
    ran({}),
    ran({ options: { tags: [..."abcdefgh"] } }),
    ran({ inputs: [..."ABCDEFghij"] }),
    ran({ failing: "j" }),
    ran({ crashing: "abcdefgh" }),
  ]);
  expect(await worse.against(whole)).toMatchObject({
    verdict: "REGRESSED",
    comparison: { brokenCount: 1, warnings: [] },
  });
  expect(await worse.against(narrowed)).toMatchObject({ verdict: "INCONCLUSIVE", comparison: null });
  expect((await edited.against(whole)).reason).toContain("Only 4 of 10 cases");
  expect((await whole.against(whole)).reason).toContain("its own baseline");
  expect((await worse.against(crashed)).verdict).toBe("INCONCLUSIVE");
  expect(await crashed.against(whole, { failOn: "SIGNIFICANT" })).toMatchObject({
    verdict: "INCONCLUSIVE",
    comparison: { brokenCount: 0, unclearCount: 8, pValue: 1 },
  });
  const cut = { snapshot: { ...whole.snapshot, caseRuns: whole.snapshot.caseRuns.slice(0, 9) } };
  await expect(worse.against(cut)).rejects.toThrow(/missing or repeated/);
});

it("excuses a fall that could be chance, unless no fall could be significant", async () => {
  const few = [..."abcde"];
  const [before, slip, fall, small, collapsed] = await Promise.all([
    ran({}),
    ran({ failing: "a" }),
    ran({ failing: "abcdef" }),
    ran({ inputs: few }),
    ran({ inputs: few, failing: "abcde" }),
  ]);
  const policy = { failOn: "SIGNIFICANT" };
  expect(await slip.against(before, policy)).toMatchObject({
    verdict: "PASSED",
    reason: expect.stringMatching(/could be chance. With 10 cases, a true fall of up to 4\d/),
  });
  expect((await fall.against(before, policy)).verdict).toBe("REGRESSED");
  expect((await collapsed.against(small, policy)).verdict).toBe("INCONCLUSIVE");
});

it("takes an earlier report, and leads with what the change broke", async () => {
  const agent = await agentServer(({ body }) => (body.input === "old" ? "No" : "OK"));
  const { file, beside } = written(suiteOf({ url: agent.url }, ["old", "new", "fine"]));
  await runProofrun(["eval", file, "--json", beside("main.json")], settingsFor(await server.workspace()));
  agent.script(({ body }) => (body.input === "fine" ? "OK" : "No"));
  const flags = ["--baseline", beside("main.json"), "--threshold", "0"];
  const { code, stdout } = await runProofrun(["eval", file, ...flags], settingsFor(await server.workspace()));
  expect(stdout).toMatch(/Newly broken \(1\)\s+✗ Case 2.*Other failures \(1\)\s+✗ Case 1.*REGRESSED/s);
  expect(code).toBe(1);
}, 60_000);

it.each([
  ["", /empty/],
  ["<testsuites>", /not JSON/],
  ['{ "verdict": "PASSED" }', /release 1.0/],
  ['{ "verdict": "PASSED", "variants": [] }', /experiment/],
])("refuses the report %j", (text, cause) => {
  const path = written("").beside("main.json");
  fs.writeFileSync(path, text);
  expect(() => readSnapshot(path)).toThrow(cause);
});
