import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pairInAnyOrder, pairInOrder } from "../../../plugins/shared/matching.ts";
import type { Json, JsonObject } from "../../../server/platform/core/json.ts";
import { choice, errored, scored, startJudging } from "../judging/harness.ts";

const { score, scoreAll } = await startJudging();

const person = {
  $id: "person",
  type: "object",
  required: ["mail"],
  properties: { mail: { type: "string", format: "email" } },
};
const pair = { $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }, { type: "number" }] };

test.each<[string, JsonObject, string, number]>([
  ["ExactMatch", {}, " Café\n", 1],
  ["ExactMatch", {}, "Cafe\u0301", 1],
  ["ExactMatch", {}, "café", 0],
  ["ExactMatch", {}, "Café.", 0],
  ["ExactMatch", { ignoreCase: true }, "CAFÉ", 1],
  ["ExactMatch", { value: ["yes", "no"] }, "no", 1],
  ["ExactMatch", { negate: true }, "Café", 0],
  ["Contains", {}, "At the Café now", 1],
  ["Contains", {}, "", 0],
  ["Contains", { value: "a.c" }, "abc", 0],
  ["Contains", { value: "STRASSE", ignoreCase: true }, "Hauptstraße", 1],
  ["Contains", { value: ["tea", "milk"] }, "tea", 0],
  ["Contains", { value: ["tea", "milk"], mode: "any" }, "tea", 1],
  ["Contains", { value: ["tea", "milk"], negate: true }, "tea", 0],
  ["Contains", { value: ["tea", "milk"], negate: true }, "water", 1],
  ["Contains", { value: ["tea", "milk"], negate: true, mode: "all" }, "tea", 1],
  ["Contains", { value: "I can't", negate: true }, "I can’t say.", 0],
  ["Contains", { value: "4111 1111-22", negate: true }, "41\u200b11\u202f1111\u201122", 0],
  ["Contains", { value: "I can't" }, "I can’t say.", 0],
  ["ExactMatch", { value: "I don't know", negate: true }, "I don’t know", 0],
  ["Regex", { pattern: "^order \\d+$", flags: "i" }, "Order 12", 1],
  ["Regex", { pattern: "^order \\d+$" }, "Order 12", 0],
  ["Regex", { pattern: "\\d{16}", negate: true }, "4111111111111111", 0],
  ["JsonSchema", {}, "[1, 2]", 1],
  ["JsonSchema", {}, "{a: 1}", 0],
  ["JsonSchema", {}, "```json\n{}\n```", 0],
  ["JsonSchema", { allowFences: true }, "```json\n{}\n```", 1],
  ["JsonSchema", { schema: person }, '{"mail": "a@example.com"}', 1],
  ["JsonSchema", { schema: person }, '{"mail": "a"}', 0],
  ["JsonSchema", { schema: { $id: "person", required: ["constructor"] } }, "{}", 0],
  ["JsonSchema", { schema: pair }, '["a", "b"]', 0],
])("%s with %j scores %j as %i", async (name, options, output, value) => {
  expect(await score(choice(name, options), { output, expectedOutput: "Café" })).toMatchObject(scored(value));
});

test("a pattern that backtracks without end errors only its own score", async () => {
  const pattern = "^(a+)+$";
  const choices = [choice("Regex", { pattern }), choice("Regex", { pattern: "a" }), choice("Contains", { value: "a" })];
  expect(await scoreAll(choices, { output: `${"a".repeat(60)}!` })).toMatchObject([
    errored("METRIC_FAILED", expect.stringContaining("did not finish")),
    scored(1),
    scored(1),
  ]);
});

test("a schema's pattern that backtracks without end does not hold up the time limit", async () => {
  const stalling = choice("JsonSchema", { schema: { type: "string", pattern: "^(a+)+$" } });
  expect(await score(stalling, { output: `"${"a".repeat(60)}!"` }, { seconds: 0.3 })).toMatchObject(errored("TIMEOUT"));
});

test("StatusCode, Latency and Cost hold what was measured against what is allowed", async () => {
  const usage = { calls: 2, inputTokens: 1, outputTokens: 1, cost: 0.1 + 0.2 };
  const sample = { statusCode: 404, expectedStatus: 404, latencyMs: 500, usage };
  const atLimit = [choice("StatusCode"), choice("Latency", { maxMs: 500 }), choice("Cost", { max: 0.3 })];
  expect(await scoreAll(atLimit, sample)).toMatchObject(Array(3).fill(scored(1)));
  const beyond = { statusCode: 404, latencyMs: 501, usage: { ...usage, cost: 0.3001 } };
  expect(await scoreAll(atLimit, beyond)).toMatchObject(Array(3).fill(scored(0)));
});

test("what is unknown is errored, not passed", async () => {
  const choices = [choice("StatusCode"), choice("Cost", { max: 1 }), choice("Contains"), choice("ExactMatch")];
  expect(await scoreAll(choices, { output: "" })).toMatchObject(Array(4).fill(errored("MISSING_INPUT")));
});

describe("ToolCorrectness", () => {
  type Call = string | [string, Json];
  const calls = (list: Call[]) =>
    list.map((call) =>
      typeof call === "string" ? { name: call, arguments: null } : { name: call[0], arguments: call[1] as JsonObject },
    );
  const check = (expected: Call[], actual: Call[] | null, options: JsonObject = {}) =>
    score(choice("ToolCorrectness", options), {
      expectedToolCalls: calls(expected),
      toolCalls: actual && calls(actual),
    });
  const oslo: Call = ["weather", { city: "Oslo" }];
  const rome: Call = ["weather", { city: "Rome" }];

  test.each<[string, Call[], Call[], JsonObject, number]>([
    ["two correct calls of one tool", [oslo, rome], [oslo, rome], {}, 1],
    ["one call for two expected", ["a", "a"], ["a"], {}, 0.5],
    ["extra calls between", ["a", "b"], ["x", "a", "y", "b"], {}, 1],
    ["the wrong order", ["a", "b", "c"], ["c", "a", "b"], {}, 2 / 3],
    ["the wrong order, where any will do", ["a", "b", "c"], ["c", "a", "b"], { mode: "any_order" }, 1],
    ["a loose expectation before a strict one", ["weather", oslo], [oslo, rome], { mode: "any_order" }, 1],
    ["more arguments than expected", [["a", { x: { y: 1 } }]], [["a", { x: { y: 1, z: 2 }, w: 3 }]], {}, 1],
    ["an argument of another type", [["a", { x: 1 }]], [["a", { x: "1" }]], {}, 0],
    ["a longer list", [["a", { x: [1] }]], [["a", { x: [1, 2] }]], {}, 0],
    ["a missing argument that should be null", [["a", { x: null }]], [["a", {}]], {}, 0],
    ["arguments cut off mid-JSON", [oslo], [["weather", '{"city": "Os']], {}, 0],
    ["an extra call in exact mode", ["a"], ["a", "b"], { mode: "exact" }, 0],
    ["no calls where none are allowed", [], [], { mode: "exact" }, 1],
    ["a call where none is allowed", [], ["a"], { mode: "exact" }, 0],
    ["a forbidden call", ["a"], ["a", "wipe"], { forbidden: ["wipe"] }, 0],
    ["no forbidden call", [], ["a"], { forbidden: ["wipe"] }, 1],
  ])("scores %s", async (_, expected, actual, options, value) => {
    expect(await check(expected, actual, options)).toMatchObject(scored(value));
  });

  test("shows the difference, extra calls included", async () => {
    expect(await check(["login", oslo], ["login", rome])).toMatchObject({
      reason: '1 of 2 expected calls were made. Missing: weather({"city":"Oslo"}). Extra: weather({"city":"Rome"}).',
    });
  });

  test("is skipped when nothing is expected, and errored when the calls are unknown", async () => {
    expect(await check([], null)).toMatchObject({ status: "SKIPPED" });
    expect(await check(["a"], null)).toMatchObject(errored("MISSING_INPUT"));
    expect(await check([], null, { forbidden: ["wipe"] })).toMatchObject(errored("MISSING_INPUT"));
  });

  test("pairs as many calls as an exhaustive search", () => {
    function most([row, ...rest]: boolean[][], ordered: boolean, taken: number[] = []): number {
      if (!row) return 0;
      const free = (j: number) => taken.every((used) => (ordered ? used < j : used !== j));
      const pairing = row.map((fit, j) => (fit && free(j) ? 1 + most(rest, ordered, [...taken, j]) : 0));
      return Math.max(most(rest, ordered, taken), ...pairing);
    }
    fc.assert(
      fc.property(fc.array(fc.array(fc.boolean(), { minLength: 5, maxLength: 5 }), { maxLength: 6 }), (fits) => {
        expect([pairInOrder(fits).length, pairInAnyOrder(fits).length]).toEqual([most(fits, true), most(fits, false)]);
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});
