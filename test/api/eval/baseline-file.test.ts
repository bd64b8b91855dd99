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
async function ran({ failing = "", crashing = "", inputs = INPUTS, prefix = "", name = "Checks", options = {} }) {
  const api = await server.workspace();
  const agent = await agentServer(({ body }) =>
    crashing.includes(body.input) ? { status: 400 } : failing.includes(body.input) ? "No" : "OK",
  );
  const cases = inputs.map((input) => ({
    name: prefix + input.toLowerCase(),
    input,
    expectedOutput: "OK",
    tags: [input],
  }));
  const input = { file: suiteOf({ url: agent.url }, [], { name, cases }), ...options };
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

it("is not got round by renaming or editing cases, or by an edited or foreign baseline", async () => {
  const [before, renamed, edited, foreign] = await Promise.all([
    ran({}),
    ran({ prefix: "new ", failing: "a" }),
    ran({ inputs: [..."Abcdefghij"], failing: "A" }),
    ran({ name: "Another", failing: "abcdefghij" }),
  ]);
  expect(await renamed.against(before)).toMatchObject({ verdict: "REGRESSED", comparison: { brokenCount: 1 } });
  expect(await edited.against(before)).toMatchObject({
    verdict: "FAILED",
    comparison: { brokenCount: 0, warnings: [{ code: "UNPAIRED_MISSES" }] },
  });
  expect((await edited.against(before, { passThreshold: 90 })).verdict).toBe("PASSED");
  expect(await renamed.against(foreign)).toMatchObject({ verdict: "INCONCLUSIVE", comparison: null });
  const caseRuns = before.snapshot.caseRuns.map((each) => ({ ...each, status: "FAILED" }));
  await expect(renamed.against({ snapshot: { ...before.snapshot, caseRuns } })).rejects.toThrow(/has been edited/);
});

it("lets a sample stand only for the same sample", async () => {
  const options = { limit: 3 };
  const [whole, sample, again, roomy] = await Promise.all([
    ran({}),
    ran({ options }),
    ran({ options, inputs: INPUTS.toReversed() }),
    ran({ options: { limit: 10 } }),
  ]);
  const keysOf = ({ snapshot }) => snapshot.caseRuns.map(({ key }) => key).sort();
  expect(keysOf(sample)).toHaveLength(3);
  expect(keysOf(again)).toEqual(keysOf(sample));
  expect((await again.against(sample)).verdict).toBe("PASSED");
  expect((await again.against(sample, { strict: true })).verdict).toBe("INCONCLUSIVE");
  expect((await whole.against(sample)).reason).toContain("only some of the cases");
  expect((await sample.against(whole)).reason).toContain("Only 3 of 10 cases");
  expect((await whole.against(roomy)).verdict).toBe("PASSED");
});

it("takes a few cases that fail every trial for no accident", async () => {
  const options = { trials: 4 };
  const [before, after] = await Promise.all([ran({ options }), ran({ options, failing: "ab" })]);
  expect(await after.against(before, { failOn: "SIGNIFICANT" })).toMatchObject({
    verdict: "REGRESSED",
    comparison: { pValue: 0.5 },
  });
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
