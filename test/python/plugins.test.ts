import { join } from "node:path";
import { expect, test } from "vitest";
import { loadMetrics } from "../../server/engine/metrics/registry.ts";
import { folderWith } from "../support/code-agents.ts";
import { verdictsReply } from "../support/judge-replies.ts";
import { choice, errored, scored, startJudging } from "../unit/judging/harness.ts";

const { server, registry, score } = await startJudging(["examples/plugins/python", "test/fixtures/plugins/unruly.py"]);
const saying = (text: string) => expect.stringContaining(text);

test("a metric in Python asks the judge, with its options checked and defaulted", async () => {
  server.script((request) => verdictsReply(request, (labels, index) => labels[index] ?? ""));
  expect(await score("Polite", { input: "Help?", output: "Gladly, Dr. Wu. Read the manual." })).toMatchObject(
    scored(0.5, { reason: saying('"Read the manual." (curt)'), usage: { calls: 1 } }),
  );
  expect(JSON.stringify(server.requests)).toContain("a customer");
  expect(registry.checkChoice(choice("Polite", { reader: 3 }))).toMatchObject([{ field: "options.reader" }]);
});

test("it has the whole sample, and the helpers that read it", async () => {
  const call = { kind: "TOOL_CALL", speaker: "agent", subject: "find", content: "{}" } as const;
  const sample = { output: "describe", expectedOutput: "Grüße 😀", retrievedContext: ["Found."], transcript: [call] };
  expect(await score("Unruly", { ...sample, knownTools: ["find"] })).toMatchObject(
    scored(1, { details: ["Grüße 😀", ["find"], ["Found."], [{ call, result: null }]] }),
  );
});

test.each([
  ["raise", "METRIC_FAILED", "Unruly raised ValueError('Boom')"],
  ["exit", "METRIC_FAILED", "It exited with code 3"],
  ["return nothing", "METRIC_FAILED", "invalid result"],
  ["score NaN", "METRIC_FAILED", "Out of range float"],
  ["score True", "METRIC_FAILED", "score:"],
  ["spin", "METRIC_FAILED", "did not finish in 2 s"],
  ["fill the memory", "METRIC_FAILED", "used more than 100 MiB"],
  ["use an undeclared judge", "METRIC_FAILED", 'requires: ["judge"]'],
  ["miss something", "MISSING_INPUT", "Add a date."],
  ["describe", "MISSING_INPUT", "The case has no context"],
] as const)("when it would %s, only that score errors", async (output, code, message) => {
  expect(await score("Unruly", { output })).toMatchObject(errored(code, saying(message)));
  expect(await score("Unruly", { output: "behave" })).toMatchObject(scored(1));
});

test("it cannot turn the judge's failure into a pass", async () => {
  server.script(() => "Hm.");
  expect(await score("Forgiving", { output: "Hello." })).toMatchObject(errored("JUDGE_UNUSABLE"));
});

const metric = (threshold: number) =>
  `import proofrun\n@proofrun.define_metric(name="M", version="1", description="A test.", default_threshold=${threshold})\ndef m(sample): pass`;

test("a folder gives the Python files that import proofrun", async () => {
  const files = { "json.py": `${metric(1)}\nimport words`, "words.py": "", "test_m.py": "import proofrun\n1 / 0" };
  const loaded = await loadMetrics([folderWith(files)]);
  expect(loaded.list().filter(({ builtIn }) => !builtIn)).toMatchObject([{ name: "M" }]);
});

test.each([
  ["def broken(", "SyntaxError"],
  ["import not_installed", "No module named 'not_installed'"],
  ["def score(sample): pass", "define_metric"],
  [metric(70), "defaultThreshold"],
])("loading stops at %j", async (source, reason) => {
  const file = join(folderWith({ "plugin.py": source }), "plugin.py");
  await expect(loadMetrics([file], () => {})).rejects.toMatchObject({ name: "SetupError", message: saying(reason) });
});
