import { expect, test } from "vitest";
import { addCases, addHttpAgent, addModel, create, runToEnd } from "../support/arrange.ts";
import { ratingReply } from "../support/judge-replies.ts";
import { serverForFile } from "../support/server.ts";
import { described } from "./rest/described.ts";

const server = await serverForFile();

const rubric = (label: string, more = {}) => ({ name: "GEval", label, options: { rubric: `Be ${label}.` }, ...more });

async function suiteWith(metrics: object[], cases: object[]) {
  const api = await server.workspace();
  const judge = await addModel(api, ({ body }) => ratingReply(body.messages[0]?.content.includes("Be brief.") ? 4 : 9));
  const { id: targetId } = await addHttpAgent(api, () => "OK");
  const suite = { name: "Suite", targetId, judgeModelId: judge.id, rubricType: "COMPOSITE", metrics };
  const suiteId = await create(api, "Suite", suite);
  await addCases(api, { suiteId }, cases);
  return { api, suiteId };
}

test("each label of a metric is scored, summed up, compared and reviewed apart", async () => {
  const own = [{ name: "GEval", label: "kind", threshold: 0.8 }, rubric("brief")];
  const { api, suiteId } = await suiteWith([rubric("kind")], [{ metrics: own }]);
  const [first, second] = [await runToEnd(api, { suiteId }), await runToEnd(api, { suiteId })];

  const { run, compareRuns } = await api.graphql(`{
    run(id: "${second.id}") {
      summary { metrics { label mean } }
      caseRuns { nodes { id status scores { metric label value threshold } } }
    }
    compareRuns(baselineId: "${first.id}", candidateId: "${second.id}") { metrics { label candidateMean } }
  }`);
  const [caseRun] = run.caseRuns.nodes;
  expect(caseRun.status).toBe("FAILED");
  expect(caseRun.scores).toEqual([
    { metric: "GEval", label: "kind", value: 0.9, threshold: 0.8 },
    { metric: "GEval", label: "brief", value: 0.4, threshold: 0.7 },
  ]);
  expect(run.summary.metrics).toEqual([
    { label: "brief", mean: 0.4 },
    { label: "kind", mean: 0.9 },
  ]);
  expect(compareRuns.metrics).toEqual([
    { label: "brief", candidateMean: 0.4 },
    { label: "kind", candidateMean: 0.9 },
  ]);

  const review = (label?: string) =>
    create(api, "Review", { caseRunId: caseRun.id, metric: "GEval", label, passed: true });
  await review("kind");
  await review("brief");
  await expect(review()).rejects.toThrow("It has GEval (kind), GEval (brief).");
  expect((await api.graphql("{ judgeAgreement { label falseFailures } }")).judgeAgreement).toEqual([
    { label: "brief", falseFailures: 1 },
    { label: "kind", falseFailures: 0 },
  ]);
});

test("a suite's own rubric leaves no expectation of a case unscored, and no two scores alike", async () => {
  const never = { name: "Contains", options: { value: "sorry", negate: true } };
  const cases = [{ metrics: [] }, { metrics: [{ name: "Contains" }] }];
  const { api, suiteId } = await suiteWith([{ name: "GEval", options: { rubric: "Be kind." } }], cases.slice(0, 1));
  const other = await suiteWith([never], cases.slice(1));
  async function labels({ api, suiteId }: typeof other) {
    const { id } = await runToEnd(api, { suiteId });
    const { run } = await api.graphql(`{ run(id: "${id}") { caseRuns { nodes { scores { label } } } } }`);
    return run.caseRuns.nodes[0].scores.map(({ label }) => label);
  }
  expect(await labels({ api, suiteId })).toEqual([null, "case"]);
  expect(await labels(other)).toEqual([null, "case"]);

  const refused = (fields: object) => addCases(api, { suiteId }, [fields]);
  await expect(refused({ metrics: [rubric("brief"), rubric("brief")] })).rejects.toThrow("Give each a label");
  await expect(refused({ rubric: "Is right.", metrics: [rubric("brief")] })).rejects.toThrow("none would grade");
});

test("REST writes a label after the name, and keeps it when other fields change", async () => {
  const { api, suiteId } = await suiteWith([], [{ metrics: [rubric("kind"), rubric("brief", { threshold: 0.5 })] }]);
  const { suite } = await api.graphql(`{ suite(id: "${suiteId}") { testCases { nodes { id } } } }`);
  const path = `/tests/test-cases/${suite.testCases.nodes[0].id}`;
  const { body } = await described(api)("PATCH", path, { metrics: ["GEval: brief", "Contains"] });
  expect(body).toMatchObject({
    metrics: ["GEval:brief", "Contains"],
    metric_thresholds: { "GEval:brief": 0.5 },
    metric_options: { "GEval:brief": { rubric: "Be brief." } },
  });
});
