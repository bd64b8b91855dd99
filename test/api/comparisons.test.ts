import { describe, expect, it } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, addModel, finished, runToEnd, startRun, update } from "../support/arrange.ts";
import { sql } from "../support/database.ts";
import { hang } from "../support/http-server.ts";
import { materialOf, ratingReply } from "../support/judge-replies.ts";
import { modelError } from "../support/model-server.ts";
import { scriptedAgent } from "../support/scripted-runs.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile();
const near = (value: number) => expect.closeTo(value, 3);
const query = (fields: string) =>
  `query ($baselineId: ID!, $candidateId: ID!) { compareRuns(baselineId: $baselineId, candidateId: $candidateId) { ${fields} } }`;
const HEADLINE = `verdict baselinePassRate candidatePassRate passRateChange { value low high } worstCaseChange
  bestCaseChange pValue pairedCount brokenCount fixedCount unclearCount leftOutCount`;

async function compare(api: Api, baseline: { id: string }, candidate: { id: string }, fields = HEADLINE) {
  return (await api.graphql(query(fields), { baselineId: baseline.id, candidateId: candidate.id })).compareRuns;
}

/** Each side is a word for each case, with a letter for each trial. */
async function compared(baseline: string, candidate: string, fields = HEADLINE) {
  const api = await server.workspace();
  const outcomes = (words: string) => Object.fromEntries(words.split(" ").map((word, index) => [`c${index}`, word]));
  const agent = await scriptedAgent(api, Object.keys(outcomes(baseline)));
  return compare(api, await agent.run(outcomes(baseline)), await agent.run(outcomes(candidate)), fields);
}

describe("a comparison", () => {
  it("calls a drop that chance does not explain a regression, and its reverse an improvement", async () => {
    const [good, bad] = ["P P P P P P P P P F", "F F F F F F F P P F"];
    const drop = await compared(good, bad);

    expect(drop).toMatchObject({
      verdict: "REGRESSED",
      baselinePassRate: 90,
      candidatePassRate: 20,
      passRateChange: { value: near(-70) },
      pValue: near(2 / 2 ** 7),
      brokenCount: 7,
      fixedCount: 0,
    });
    expect(drop.passRateChange.high).toBeLessThan(0);
    expect(await compared(bad, good)).toMatchObject({ verdict: "IMPROVED", pValue: drop.pValue, fixedCount: 7 });
  });

  it("finds no clear change in a small drop, and shows both sides of what broke and what was fixed", async () => {
    const cases = "{ totalCount nodes { key change baseline { output } candidate { output } } }";
    const comparison = await compared(
      "P P F P",
      "F F P P",
      `verdict pValue brokenCases(first: 1) ${cases} fixedCases ${cases}`,
    );

    const [passing, failing] = [[{ output: "OK" }], [{ output: "No." }]];
    expect(comparison).toEqual({
      verdict: "NO_CLEAR_CHANGE",
      pValue: near(1),
      brokenCases: { totalCount: 2, nodes: [{ key: "c0", change: "BROKEN", baseline: passing, candidate: failing }] },
      fixedCases: { totalCount: 1, nodes: [{ key: "c2", change: "FIXED", baseline: failing, candidate: passing }] },
    });
  });

  it("does not take a run's agreement with itself for certainty", async () => {
    const api = await server.workspace();
    const run = await (await scriptedAgent(api, [..."abc"])).run({ a: "P", b: "F", c: "P" });
    const { passRateChange, ...rest } = await compare(api, run, run);

    expect(rest).toMatchObject({ verdict: "NO_CLEAR_CHANGE", pValue: 1, pairedCount: 3 });
    expect(passRateChange.value).toBe(0);
    expect(passRateChange.low).toBeLessThan(-20);
  });

  it("takes cases as the unit, so that one case breaking in every trial is still one case", async () => {
    expect(await compared("PPPPPPPP PPPPPPPP", "FFFFFFFF PPPPPPPP")).toMatchObject({ pValue: 1, brokenCount: 1 });
  });

  it("compares rates when the runs have different numbers of trials", async () => {
    expect(await compared("P P F", "PPPP PPPF FFPP")).toMatchObject({
      passRateChange: { value: near(100 / 12) },
      brokenCount: 1,
      fixedCount: 1,
    });
  });

  it("pages through its cases in their order", async () => {
    const api = await server.workspace();
    const agent = await scriptedAgent(api, [..."zyx"]);
    const runs = [await agent.run({ z: "P", y: "P", x: "P" }), await agent.run({ z: "F", y: "F", x: "F" })] as const;
    const page = async (args: string) =>
      (await compare(api, ...runs, `brokenCases(${args}) { nodes { key } pageInfo { hasNextPage endCursor } }`))
        .brokenCases;

    const first = await page("first: 2");
    expect(first).toMatchObject({ nodes: [{ key: "z" }, { key: "y" }], pageInfo: { hasNextPage: true } });
    expect(await page(`after: "${first.pageInfo.endCursor}"`)).toMatchObject({ nodes: [{ key: "x" }] });
  });

  it("lists and leaves out cases that were edited or are in one run only, but not renamed ones", async () => {
    const api = await server.workspace();
    const agent = await scriptedAgent(api, [..."abcd"]);
    const baseline = await agent.run({ a: "P", b: "P", c: "P" });
    await update(api, "TestCase", agent.caseIds[0], { name: "Renamed" });
    await update(api, "TestCase", agent.caseIds[1], { expectedOutput: "Something else" });
    const candidate = await agent.run({ a: "P", b: "P", d: "F" });

    const fields = `${HEADLINE} metrics { pairedCount } leftOutCases { nodes { key change baseline { trial } } }`;
    expect(await compare(api, baseline, candidate, fields)).toMatchObject({
      pairedCount: 1,
      leftOutCount: 3,
      brokenCount: 0,
      passRateChange: { value: 0 },
      metrics: [{ pairedCount: 1 }],
      leftOutCases: {
        nodes: [
          { key: "b", change: "EDITED" },
          { key: "c", change: "ONLY_IN_BASELINE" },
          { key: "d", change: "ONLY_IN_CANDIDATE", baseline: [] },
        ],
      },
    });
  });

  it("is inconclusive, with no change to report, when the runs share no case", async () => {
    const api = await server.workspace();
    const agent = await scriptedAgent(api, [..."ab"]);
    expect(await compare(api, await agent.run({ a: "P" }), await agent.run({ b: "F" }))).toMatchObject({
      verdict: "INCONCLUSIVE",
      passRateChange: null,
      pairedCount: 0,
    });
  });

  it("refuses an unfinished run, another workspace's run, and a token that may not read runs", async () => {
    const api = await server.workspace();
    const { id } = await (await scriptedAgent(api, ["a"])).run({ a: "P" });
    const stuck = await addHttpAgent(api, () => hang);
    await addCases(api, { targetId: stuck.id });
    const candidateId = await startRun(api, { targetId: stuck.id });
    const same = { baselineId: id, candidateId: id };

    expect(await api.refusal(query("pValue"), { baselineId: id, candidateId })).toMatchObject({
      code: "CONFLICT",
      message: "The candidate has not finished. Wait for it, or cancel it.",
    });
    expect((await api.refusal(query("pValue"), { ...same, baselineId: "nonsense" })).code).toBe("NOT_FOUND");
    expect((await (await server.workspace()).refusal(query("pValue"), same)).code).toBe("NOT_FOUND");
    expect((await (await api.withScopes(["target:read"])).refusal(query("pValue"), same)).code).toBe("FORBIDDEN");
  });
});

describe("errors in a comparison", () => {
  it("cannot hide a regression by posing as failures in the baseline", async () => {
    const comparison = await compared("E E E E E E E P", "F F F F F F F P");
    expect(comparison).toMatchObject({ verdict: "INCONCLUSIVE", unclearCount: 7, worstCaseChange: -87.5 });
    expect(comparison.passRateChange.low).toBeLessThan(-87.5);
  });

  it("cannot offset broken cases by posing as fixed ones", async () => {
    expect(await compared("E E E E E E P P P P P P", "P P P P P P F F F F F F")).toMatchObject({
      verdict: "INCONCLUSIVE",
      brokenCount: 6,
      fixedCount: 0,
      unclearCount: 6,
    });
  });

  it("count against the candidate, without proving that it is worse", async () => {
    expect(await compared("P P P P P P P", "E E E E E E P")).toMatchObject({
      verdict: "INCONCLUSIVE",
      passRateChange: { value: near(-600 / 7) },
      bestCaseChange: 0,
      brokenCount: 0,
      unclearCount: 6,
      pValue: 1,
    });
  });

  it("cannot hide a regression in trials that only one run has", async () => {
    const everyCase = (word: string) => Array(14).fill(word).join(" ");
    expect((await compared(everyCase("P"), everyCase("PEEE"))).verdict).toBe("INCONCLUSIVE");
    expect((await compared(everyCase("P"), everyCase("PFFF"))).verdict).toBe("REGRESSED");
  });

  it("leave a regression standing that they cannot explain", async () => {
    expect((await compared("P P P P P P P E", "F F F F F F E F")).verdict).toBe("REGRESSED");
  });

  it("are inconclusive when they are all there is, however few the cases", async () => {
    expect((await compared("P P", "E E")).verdict).toBe("INCONCLUSIVE");
  });
});

describe("a comparison's metrics", () => {
  const rateAnswer = (request) => {
    const [rating] = materialOf(request, "answer");
    return rating === "down" ? modelError(400, "Down.") : ratingReply(Number(rating));
  };

  async function judgedAgent(api: Api) {
    const judge = await addModel(api, rateAnswer);
    const agent = await addHttpAgent(api, () => "");
    const cases = [..."0123"].map((input) => ({ input, metrics: [{ name: "GEval" }], judgeModelId: judge.id }));
    await addCases(api, { targetId: agent.id }, cases);
    function run(ratings: unknown[]) {
      agent.script(({ body }) => String(ratings[body.input]));
      return runToEnd(api, { targetId: agent.id });
    }
    return { judge, run };
  }

  it("change by a paired interval, over the cases that were scored in both runs", async () => {
    const api = await server.workspace();
    const { run } = await judgedAgent(api);
    const fields = `warnings { code }
      metrics { metric pairedCount erroredCount baselineMean candidateMean change { value low high } }`;

    // The first of `scoreChange` in test/unit/statistics/reference.json.
    expect(await compare(api, await run([9, 8, 7, 1]), await run([8, 6, 4, "down"]), fields)).toEqual({
      warnings: [],
      metrics: [
        {
          metric: "GEval",
          pairedCount: 3,
          erroredCount: 1,
          baselineMean: 0.8,
          candidateMean: 0.6,
          change: { value: -0.2, low: near(-0.4484), high: near(0.3435) },
        },
      ],
    });
  });

  it("warn of a judge whose settings changed, of a new metric version, and of other metrics", async () => {
    const api = await server.workspace();
    const { judge, run } = await judgedAgent(api);
    const ratings = [9, 9, 9, 9];
    const warnings = async (a, b) => (await compare(api, a, b, "warnings { code metric }")).warnings;
    const [first, second] = [await run(ratings), await run(ratings)];

    const rescore = 'mutation ($id: ID!) { rescoreRun(id: $id, input: { metrics: [{ name: "Contains" }] }) { id } }';
    const rescored = await finished(api, (await api.graphql(rescore, first)).rescoreRun.id);
    expect(await warnings(first, rescored)).toEqual([{ code: "GRADING_CHANGED", metric: null }]);

    await update(api, "Model", judge.id, { parameters: { temperature: 1 } });
    expect(await warnings(first, await run(ratings))).toEqual([{ code: "JUDGE_CHANGED", metric: "GEval" }]);

    const age = `update case_runs set scores = jsonb_set(scores::jsonb, '{0,metricVersion}', '"0"')::json where run_id = $1`;
    await sql(server.app.databaseUrl, age, [first.id]);
    expect(await warnings(first, second)).toEqual([{ code: "METRIC_VERSION_CHANGED", metric: "GEval" }]);
  });
});
