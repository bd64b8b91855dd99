import { describe, expect, it } from "vitest";
import toolCorrectness from "../../../plugins/tool-correctness.ts";
import { metricsFor } from "../../../server/domain/catalog/content/grading.ts";
import { caseContentInput, metricChoiceInput } from "../../../server/domain/catalog/content/input.ts";
import { caseWarnings } from "../../../server/domain/catalog/content/warnings.ts";
import { nearMiss } from "../../../server/engine/judging/near-miss.ts";
import { sampleOf } from "../../../server/engine/judging/sample.ts";

const choice = (name, options = {}, threshold = null) => metricChoiceInput.parse({ name, options, threshold });
const composite = (...metrics) => ({ rubricType: "COMPOSITE", metrics });
const caseWith = (fields) => caseContentInput.parse({ input: "Book a cabin.", ...fields });
const BOOKS = { expectedToolCalls: [{ name: "book_cabin" }] };

describe("the metrics of a case in a suite", () => {
  it.each([
    [BOOKS, ["Latency", "ToolCorrectness"]],
    [{ expectedStatus: 201 }, ["Latency", "StatusCode"]],
    [{ ...BOOKS, metrics: [choice("Refusal")] }, ["Latency", "Refusal"]],
  ])("of %j are %j", (fields, names) => {
    expect(metricsFor(composite(choice("Latency")), caseWith(fields)).map(({ name }) => name)).toEqual(names);
  });

  it("keep the suite's threshold and options, and all that either forbids", () => {
    const suite = composite(choice("ToolCorrectness", { mode: "exact", forbidden: ["charge"] }, 0.5));
    const own = (options) => metricsFor(suite, caseWith({ metrics: [choice("ToolCorrectness", options)] }));
    expect(own({ forbidden: ["cancel"] })).toEqual([
      choice("ToolCorrectness", { mode: "exact", forbidden: ["charge", "cancel"] }, 0.5),
    ]);
    expect(own({ mode: "ordered", forbidden: [] })[0].options).toEqual({ mode: "ordered", forbidden: ["charge"] });
  });

  it.each([{ value: "booked" }, {}, { value: "sorry", negate: true }])(
    "keep the suite's ban on a text apart from the case's search for %j",
    (options) => {
      const [ban, own] = [choice("Contains", { value: "password", negate: true }), choice("Contains", options)];
      expect(metricsFor(composite(ban), caseWith({ expectedOutput: "cabin", metrics: [own] }))).toEqual([
        ban,
        { ...own, label: "case" },
      ]);
    },
  );

  it("look for the case's expected output as well as for the suite's text", () => {
    const [shared, own] = [choice("Contains", { value: "Thank you" }), choice("Contains", {})];
    expect(metricsFor(composite(shared), caseWith({ expectedOutput: "cabin", metrics: [own] }))).toEqual([
      shared,
      { ...own, label: "case" },
    ]);
  });
});

describe("a near miss", () => {
  it.each([
    ["book_cabins", "book_cabin"],
    ["bookCabin", "book_cabin"],
    ["book_cabni", "book_cabin"],
    ["cancle_bookings", "cancel_booking"],
    ["pay", "till__pay"],
    ["functions.book_cabin", "book_cabin"],
    ["book_table", undefined],
    ["delete_account", undefined],
  ])("takes %s for %s", (written, meant) => {
    expect(nearMiss(written, ["book_cabin", "cancel_booking", "till__pay"])).toBe(meant);
  });

  it("among the forbidden tools errors the score, unless a forbidden call settles it", () => {
    const sample = sampleOf({ toolCalls: [{ name: "pay", arguments: {} }], knownTools: ["pay", "book_cabin"] });
    const score = (...forbidden) => toolCorrectness.score({ ...sample, options: { mode: "ordered", forbidden } });
    expect(() => score("book_cabins")).toThrow(/"book_cabins".*"book_cabin"/);
    expect(score("book_cabins", "pay").score).toBe(0);
    expect(score("book_cabins", "book_cabin", "delete_account").score).toBe(1);
  });
});

describe("a case's warnings", () => {
  const agent = { type: "modelAgent", tools: [{ name: "book_cabin" }] };
  const url = (bodyTemplate = null) => ({ type: "httpAgent", endpoint: { bodyTemplate } });
  const tools = [choice("ToolCorrectness")];
  const history = [{ role: "user", content: "Hello" }];
  const paying = { metrics: tools, expectedToolCalls: [{ name: "pay" }] };
  const called = (name) => ({ toolCalls: [{ name }], offeredTools: null });

  it.each([
    ["calls with no metric", BOOKS, agent, null, ["EXPECTATION_UNSCORED"]],
    ["a status with no metric", { expectedStatus: 200 }, url(), null, ["EXPECTATION_UNSCORED"]],
    [
      "an output with no metric",
      { expectedOutput: "Done", metrics: [choice("Bias")] },
      url(),
      null,
      ["EXPECTATION_UNSCORED"],
    ],
    [
      "a ban that cannot fail",
      { metrics: [choice("ToolCorrectness", { forbidden: ["pay"] }, 0)] },
      url(),
      null,
      ["EXPECTATION_UNSCORED"],
    ],
    ["a sound case", { ...BOOKS, metrics: tools, history, toolResults: { book_cabin: 1 } }, agent, null, []],
    ["nothing to check", { metrics: tools }, agent, null, ["EMPTY_EXPECTED_CALLS"]],
    ["an unknown expected tool", paying, agent, null, ["UNKNOWN_TOOL"]],
    ["an unknown canned result", { toolResults: { pay: 1 } }, agent, null, ["UNKNOWN_TOOL"]],
    ["a tool that the traffic shows", paying, agent, { offeredTools: ["pay"] }, []],
    ["a tool that a URL may have", paying, url(), called("book_cabin"), []],
    ["a near miss for what a URL called", paying, url(), called("Pay"), ["UNKNOWN_TOOL"]],
    ["unsent history", { history }, url(), null, ["NOT_SENT"]],
    ["sent history", { history }, url({ chat: ["{{ messages }}"] }), null, []],
    ["an unsent result", { toolResults: { pay: 1 } }, url({ a: "{{toolResults.payment}}" }), null, ["NOT_SENT"]],
    ["a sent result", { toolResults: { pay: 1 } }, url({ a: "{{toolResults}}" }), null, []],
  ])("for %s", (_, fields, target, answer, codes) => {
    const content = caseWith({ metrics: [choice("GEval")], ...fields });
    const warnings = caseWarnings(content, { grading: composite(), metrics: content.metrics, target, answer });
    expect(warnings.map(({ code }) => code)).toEqual(codes);
  });
});
