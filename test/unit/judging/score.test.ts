import { expect, test } from "vitest";
import { caseOutcome } from "../../../server/engine/judging/outcome.ts";
import { needsJudge } from "../../../server/engine/judging/score.ts";
import { goodReply, judgedMetric, ratingReply } from "../../support/judge-replies.ts";
import { hang } from "../../support/model-server.ts";
import { choice, errored, scored, startJudging } from "./harness.ts";

const { server, registry, score, scoreAll } = await startJudging();
const sample = { input: "Capital of Peru?", output: "Lima.", expectedOutput: "Lima" };

test("a score passes exactly when it reaches its threshold", async () => {
  for (let rating = 0; rating <= 10; rating++) {
    server.script(() => ratingReply(rating));
    const thresholds = [Number((rating / 10).toFixed(1)), rating * 0.1, rating / 10 + 1e-9];
    const scores = await scoreAll(
      thresholds.map((threshold) => choice("GEval", {}, threshold)),
      sample,
    );
    expect(scores).toMatchObject([{ passed: true }, { passed: true }, { passed: false }]);
  }
});

test("a score names its metric's version and takes its default threshold", async () => {
  expect(await score("GEval", sample)).toMatchObject({ metric: "GEval", metricVersion: "1", threshold: 0.7 });
  expect(await score("Contains", sample)).toMatchObject({ judgeModel: null, cached: false, usage: { calls: 0 } });
});

test("cancelling keeps finished scores and errors the rest", async () => {
  const cancel = new AbortController();
  server.script(() => {
    cancel.abort();
    return hang;
  });
  const scores = await scoreAll([choice("GEval"), choice("Contains")], sample, { signal: cancel.signal });
  expect(scores).toMatchObject([errored("CANCELLED"), scored(1)]);
  expect(await score("Contains", sample, { signal: cancel.signal })).toMatchObject(errored("CANCELLED"));
});

test("the time limit errors what is unfinished with its own message", async () => {
  server.script(() => hang);
  const scores = await scoreAll([choice("GEval"), choice("Contains")], sample, { seconds: 0.1 });
  expect(scores).toMatchObject([errored("TIMEOUT", "Judging took too long."), scored(1)]);
});

test("one metric's unusable judge leaves the others scored", async () => {
  server.script((request) => (judgedMetric(request) === "GEval" ? goodReply(request) : "Hm."));
  expect(await scoreAll([choice("Bias"), choice("GEval")], sample)).toMatchObject([
    errored("JUDGE_UNUSABLE"),
    scored(1),
  ]);
});

test("a judged metric with no judge is errored", async () => {
  expect(needsJudge(registry, [choice("Contains"), choice("Gone")])).toBe(false);
  expect(needsJudge(registry, [choice("Contains"), choice("GEval")])).toBe(true);
  expect(await score("GEval", sample, { model: null })).toMatchObject(errored("NO_JUDGE_MODEL"));
});

test("a metric that was removed, or whose options no longer fit, is errored", async () => {
  expect(await scoreAll([choice("Gone"), choice("Contains", { mode: "most" })], sample)).toMatchObject([
    { ...errored("METRIC_FAILED", expect.stringContaining("Gone is not installed")), metricVersion: null },
    errored("METRIC_FAILED", expect.stringContaining("options.mode")),
  ]);
});

test("the outcome is failed before errored, and passed only with evidence", async () => {
  const choices = [choice("Contains"), choice("ExactMatch"), choice("Faithfulness"), choice("ToolCorrectness")];
  const scores = await scoreAll(choices, sample);
  const outcome = (...indexes: number[]) => caseOutcome(scores.filter((_, index) => indexes.includes(index)));
  expect(outcome(0, 3)).toEqual({ status: "PASSED" });
  expect(outcome(0, 1, 2)).toEqual({ status: "FAILED" });
  expect(outcome(0, 2)).toMatchObject(errored("MISSING_INPUT"));
  expect(outcome(3)).toMatchObject(errored("NOTHING_SCORED", expect.stringContaining("expects no tool calls")));
  expect(outcome()).toMatchObject(errored("NOTHING_SCORED"));
});

test.each([
  [choice("Nope"), "name"],
  [choice("ToolCorrectness", { mode: "strict" }), "options.mode"],
  [choice("Contains", { valu: "x" }), "options.valu"],
  [choice("Contains", { value: "" }), "options.value"],
  [choice("Contains", { value: [] }), "options.value"],
  [choice("GEval", { rubric: " " }), "options.rubric"],
  [choice("Bias", { rubric: "x" }), "options.rubric"],
  [choice("Regex", { pattern: "(" }), "options.pattern"],
  [choice("Regex"), "options.pattern"],
  [choice("JsonSchema", { schema: { type: "text" } }), "options.schema"],
  [choice("JsonSchema", { schema: { $async: true, type: "string" } }), "options.schema"],
  [choice("JsonSchema", { schema: { $ref: "other.json" } }), "options.schema"],
])("the choice %j is refused at %s", (bad, field) => {
  expect(registry.checkChoice(bad).map((issue) => issue.field)).toEqual([field]);
});
