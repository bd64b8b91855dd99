import { expect, test } from "vitest";
import { addModel, finished } from "../../support/arrange.ts";
import { modelError } from "../../support/model-server.ts";
import { preferring, responsesIn } from "../../support/pairwise.ts";
import { runProofrun } from "../../support/process.ts";
import { serverForFile } from "../../support/server.ts";
import { modelServer, settingsFor, suiteOf, written } from "./suites.ts";

const server = await serverForFile();
const RUN_FILE = `mutation ($input: RunSuiteFileInput!) {
  runSuiteFile(input: $input) { run { id } experiment { id variants { run { id } } } }
}`;
const START = "mutation ($input: StartPairwiseInput!) { startPairwise(input: $input) { id } }";
const READ = `query ($id: ID!) { pairwise(id: $id) {
  leftOutCount
  results { verdict wins ties losses undecided splits winRate { value low high } }
  pairs(outcome: LOSS) { nodes { baseline { output } candidate { output scores { verdicts { verdict } } } } }
} }`;

/** A finished run whose target gives these answers, by input. Null is an error. */
async function runAnswering(api, answers: Record<string, string | null>, fields = {}) {
  const { url } = await modelServer(({ body }) => answers[body.messages.at(-1).content] ?? modelError(400, "Broken"));
  const file = suiteOf({}, Object.keys(answers), { models: { m: { baseUrl: url } }, ...fields });
  return (await finished(api, (await api.graphql(RUN_FILE, { input: { file } })).runSuiteFile.run.id)).id;
}

async function judged(api, input) {
  const { id } = (await api.graphql(START, { input })).startPairwise;
  await finished(api, id);
  return { id, ...(await api.graphql(READ, { id })).pairwise };
}

const answering = (count: number, answer: (index: number) => string | null) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`Question ${index}`, answer(index)]));

test("a side wins only in both orders, and equal answers cost nothing", async () => {
  const api = await server.workspace();
  const judge = await addModel(api, preferring(/good/));
  const baselineId = await runAnswering(api, { a: "poor", b: "good", c: "poor", d: "same", gone: "good" });
  const candidateId = await runAnswering(api, { a: "good", b: "poor", c: "weak", d: "same" });
  const input = { baselineId, candidateId, judgeModelId: judge.id, rubric: "Be kind." };
  const { id, results, pairs, leftOutCount } = await judged(api, input);

  expect(results).toMatchObject({ verdict: "NO_CLEAR_PREFERENCE", wins: 1, ties: 2, losses: 1, splits: 1 });
  expect([results.winRate.value, leftOutCount]).toEqual([50, 1]);
  const verdicts = [{ verdict: "baseline" }, { verdict: "baseline" }];
  expect(pairs.nodes).toEqual([
    { baseline: { output: "good" }, candidate: { output: "poor", scores: [{ verdicts }] } },
  ]);
  expect(judge.requests).toHaveLength(6);
  expect(judge.requests[0].body.messages[0].content).toContain("Be kind.");

  const again = { baseline_id: baselineId, candidate_id: candidateId, model_id: judge.id, rubric: "Be kind." };
  const { body } = await api.rest("POST", "/api/v1/pairwise?wait_seconds=30", again);
  expect(body).toMatchObject({ results: { wins: 1, ties: 2, losses: 1 }, judge_usage: { calls: 0 } });
  const { runs } = await api.graphql("{ runs { nodes { id } } }");
  expect(runs.nodes).toEqual([{ id: candidateId }, { id: baselineId }]);
  expect((await api.refusal(`mutation { rescoreRun(id: "${id}") { id } }`)).message).toContain("pairwise");
});

test("a renamed case is paired by its content", async () => {
  const api = await server.workspace();
  const judge = await addModel(api, preferring(/good/));
  const baselineId = await runAnswering(api, { a: "good" });
  const cases = [{ name: "Renamed", input: "a", expectedOutput: "OK" }];
  const candidateId = await runAnswering(api, { a: "poor" }, { cases });
  const judging = await judged(api, { baselineId, candidateId, judgeModelId: judge.id });
  expect(judging).toMatchObject({ leftOutCount: 0, results: { losses: 1 } });
});

test("a candidate cannot win by failing to answer", async () => {
  const api = await server.workspace();
  const judge = await addModel(api, preferring(/good/));
  const baselineId = await runAnswering(
    api,
    answering(16, () => "poor"),
  );
  const candidateId = await runAnswering(
    api,
    answering(16, (index) => (index < 8 ? "good" : null)),
  );
  const { results } = await judged(api, { baselineId, candidateId, judgeModelId: judge.id });
  expect(results).toMatchObject({ verdict: "INCONCLUSIVE", wins: 8, undecided: 8 });
  expect(results.winRate.low).toBeLessThan(50);
});

test("the judge sees what each side did, and not only what it said", async () => {
  const api = await server.workspace();
  const judge = await addModel(api, preferring(/refund/));
  const toolCalls = [{ name: "refund" }];
  const { url } = await modelServer(({ body }) =>
    body.model === "acts" && body.messages.at(-1).role === "user" ? { toolCalls } : "Done.",
  );
  const models = { talks: { baseUrl: url }, acts: { baseUrl: url } };
  const file = suiteOf({ tools: [{ name: "refund" }] }, ["Hi"], { models, matrix: { model: ["talks", "acts"] } });
  const { variants } = (await api.graphql(RUN_FILE, { input: { file } })).runSuiteFile.experiment;
  const [baseline, candidate] = await Promise.all(variants.map(({ run }) => finished(api, run.id)));
  const { results } = await judged(api, { baselineId: baseline.id, candidateId: candidate.id, judgeModelId: judge.id });
  expect(results.wins).toBe(1);
  expect(responsesIn(judge.requests[0])).toContain("Done.");
});

test("proofrun pairwise judges two variants with a file's own judge, and exits 1 when the baseline is better", async () => {
  const api = await server.workspace();
  const target = await modelServer(({ body }) => (body.model === "big" ? "good" : "poor"));
  const judge = await modelServer(preferring(/good/));
  const models = { big: { baseUrl: target.url }, small: { baseUrl: target.url }, wise: { baseUrl: judge.url } };
  const suite = suiteOf({}, [..."abcdefgh"], { models, judge: "wise", trials: 2, matrix: { model: ["big", "small"] } });
  const { id, variants } = (await api.graphql(RUN_FILE, { input: { file: suite } })).runSuiteFile.experiment;
  for (const { run } of variants) await finished(api, run.id);

  const args = ["pairwise", "A", "B", "--experiment", id, "--file", written(suite).file];
  const { code, stdout, stderr } = await runProofrun(args, settingsFor(api));
  expect(code, stderr).toBe(1);
  expect(stdout).toMatch(/0 won, 0 tied, 16 lost\nWin rate +0% \(95% interval 0 to 32.4, p = 0.0078\)/);
  expect(stdout).toContain("The judge prefers the baseline");
});

test("refuses what cannot be judged, and says why", async () => {
  const api = await server.workspace();
  const [one, other] = [await runAnswering(api, { a: "OK" }), await runAnswering(api, { b: "OK" })];
  const refusal = async (fields) =>
    (await api.refusal(START, { input: { baselineId: one, candidateId: other, ...fields } })).message;
  expect(await refusal({})).toContain("judgeModelId: Required");
  const judgeModelId = (await addModel(api)).id;
  expect(await refusal({ judgeModelId })).toContain("no case in common");
  expect(await refusal({ judgeModelId, candidateId: one })).toContain("another run");
});
