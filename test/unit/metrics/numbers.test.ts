import { expect, test } from "vitest";
import type { JsonObject } from "../../../server/platform/core/json.ts";
import { choice, errored, scored, startJudging } from "../judging/harness.ts";

const { score } = await startJudging();

test.each<[string, string, number, JsonObject?]>([
  ["1000", "It costs 1,000.", 1],
  ["1000", "It costs 1\u202f000.00", 1],
  ["1000", "About 1'000", 1],
  ["1000", "1e3", 1],
  ["1000", "1.000", 0],
  ["1000", "1.000", 1, { decimalMark: "," }],
  ["1", "1,000", 0],
  ["1000.5", "1.000,50 €", 1],
  ["1,000,000", "1.000.000", 1],
  ["100000", "₹1,00,000", 1],
  ["2.5", "2,5 kg", 1],
  ["0.125", "0,125", 1],
  ["0.5", "About .5", 1],
  ["25", "共２５个", 1],
  ["5", "25 days", 0],
  ["5", "5.5 days", 0],
  ["5", "5½ days", 0],
  ["5", "-5", 0],
  ["5", "- 5 days", 1],
  ["-5", "It is **−5** outside", 1],
  ["-5", "minus 5", 1],
  ["-5", "-$5", 1],
  ["-5", "$-5.00", 1],
  ["5", "5 million", 0],
  ["5", "5m long", 1],
  ["1200000", "$1.2m", 1],
  ["52", "A B52", 0],
  ["2", "Use v1.2", 0],
  ["10", "At 10:30", 0],
  ["5", "five", 0],
  ["5", "", 0],
  ["$25", "25 dollars", 1],
  ["$25", "USD25", 1],
  ["$25", "€25", 0],
  ["$25", "25 cents", 0],
  ["$25.50", "Order 1003: we refund $25.50 within 5 days.", 1],
  ["$25", "It takes 25 days and costs $30.", 0],
  ["$20", "It costs $20-25.", 0],
  ["25%", "25 percent", 1],
  ["25%", "0.25", 1],
  ["25%", "0.25%", 0],
  ["25%", "20 or 25%", 0],
  ["0.07", "7%", 1],
  ["0.25", "0.25%", 0],
  ["25", "25%", 1],
  ["42", "It is 40, 41, 42 or 43.", 0],
  ["42", "It is 42. Yes, 42.", 1],
  ["42", "6 times 7 is 42", 1, { pick: "last" }],
  ["42", "42, or rather 43", 0, { pick: "last" }],
  ["42", "42, from 6 times 7", 1, { pick: "first" }],
  ["1", "1.1", 1, { tolerance: 0.1 }],
  ["1", "1.11", 0, { tolerance: 0.1 }],
  ["200", "198", 1, { relativeTolerance: 0.01 }],
  ["200", "197", 0, { relativeTolerance: 0.01 }],
  ["unused", "3.14", 1, { value: 3.14 }],
  ["4503599627370497", "4503599627370496", 0],
  ["9007199254740993", "9007199254740992", 0],
  ["9007199254740993", "9,007,199,254,740,993", 1],
])("Number: expecting %j, the answer %j scores %d", async (expectedOutput, output, value, options = {}) => {
  expect(await score(choice("Number", options), { expectedOutput, output })).toMatchObject(scored(value));
});

test("Number lets an answer repeat the prompt's numbers, unless it has to choose among them", async () => {
  const sum = { input: "What is 12 + 13?", expectedOutput: "25" };
  expect(await score("Number", { ...sum, output: "12 + 13 = 25" })).toMatchObject(scored(1));
  expect(await score("Number", { ...sum, output: "12 + 13" })).toMatchObject(scored(0));
  const either = { input: "Is it 5 or 7?", expectedOutput: "5" };
  expect(await score("Number", { ...either, output: "It is 7, not 5." })).toMatchObject(scored(0));
});

test.each([null, "Soon.", "5 or 6", "2024-01-05"])("Number errors when it expects %j", async (expectedOutput) => {
  expect(await score("Number", { expectedOutput, output: "5" })).toMatchObject(errored("MISSING_INPUT"));
});

test.each<[string, string, number]>([
  ["5", "25 days", 0],
  ["5", "25 days, or 5.", 1],
  ["5", "5.5, 2.5, .5, -5 or 5,000", 0],
  ["5", "a 5-day wait", 1],
  ["1000", "$1,000.", 1],
  ["1,000", "1000", 1],
  ["1000", "21,000 or 1,000,000", 0],
  ["can", "I can’t", 0],
  ["Anna", "Anna's", 1],
  ["café", "cafés", 0],
  ["да", "тогда", 0],
  ["退款", "已经退款了", 1],
  ["C++", "In C++17", 1],
])("with wholeWords, looking for %j in %j scores %d", async (value, output, expected) => {
  expect(await score(choice("Contains", { value, wholeWords: true }), { output })).toMatchObject(scored(expected));
  const negated = choice("Contains", { value, wholeWords: true, negate: true });
  expect(await score(negated, { output })).toMatchObject(scored(1 - expected));
});
