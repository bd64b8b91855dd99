import { expect, test } from "vitest";
import { isUnbeaten } from "../../../server/domain/results/experiments/frontier.ts";
import { differenceFromFirst, holm } from "../../../server/engine/statistics/many-variants.ts";
import { calledDifferent } from "./simulated-experiments.ts";
import { AGENTS } from "./simulation.ts";

test.each([
  { agent: "evenly noisy", variants: 2, cases: 100, trials: 1 },
  { agent: "evenly noisy", variants: 6, cases: 100, trials: 1 },
  { agent: "evenly noisy", variants: 12, cases: 30, trials: 1 },
  { agent: "mostly steady", variants: 6, cases: 50, trials: 3 },
  { agent: "evenly noisy", variants: 3, cases: 100, trials: 1, erroring: 0.3 },
])("equal variants are called different in at most 5% of experiments: %o", ({ agent, ...setting }) => {
  expect(calledDifferent({ chances: AGENTS[agent], ...setting })).toBeLessThanOrEqual(0.05);
});

test("a variant that breaks two cases in five is found among six", () => {
  const setting = { chances: AGENTS["evenly noisy"], variants: 6, cases: 100, trials: 1, breaking: 0.4 };
  expect(calledDifferent(setting)).toBeGreaterThan(0.9);
});

test("Holm's correction multiplies by the tests that are left, and never lets a larger p overtake", () => {
  expect(holm([0.04, 0.01, 0.03, 0.5])).toEqual([0.09, 0.04, 0.09, 0.5].map((p) => expect.closeTo(p)));
});

test("a difference's interval widens with the number of comparisons, and covers what errors hide", () => {
  const patterns = [
    { passed: [1, 1], undecided: [0, 0], cases: 60 },
    { passed: [1, 0], undecided: [0, 1], cases: 20 },
    { passed: [0, 0], undecided: [0, 1], cases: 20 },
  ];
  const [alone, among15] = [1, 15].map((comparisons) => differenceFromFirst(patterns, 1, 1, comparisons));
  expect(alone.low).toBeLessThan(-0.2);
  expect(alone.high).toBeGreaterThan(0.2);
  expect(among15.low).toBeLessThan(alone.low);
});

test.each([
  ["better and cheaper", [9, 9], [1, 1], false],
  ["as good and cheaper", [8, 8], [1, 1], false],
  ["the same", [8, 8], [2, 2], true],
  ["better and dearer", [9, 9], [3, 3], true],
  ["cheaper, with errors that could have passed", [5, 9], [1, 1], null],
  ["better, at an unknown cost", [9, 9], [0, Infinity], null],
  ["worse, at an unknown cost", [7, 7], [0, Infinity], true],
])("beside a rival that is %s", (_, passes, cost, expected) => {
  expect(isUnbeaten({ passes: [8, 8], cost: [2, 2] }, [{ passes, cost }])).toBe(expected);
});
