import { expect, test } from "vitest";
import { preferenceOf } from "../../../server/engine/statistics/preference.ts";
import { seededRandom } from "./simulation.ts";

const NONE = { wins: 0, ties: 0, losses: 0, undecided: 0 };
const REPEATS = 1000;

test("a tie is half a win, and the test is the sign test", () => {
  const tallies = [
    { ...NONE, wins: 1, cases: 9 },
    { ...NONE, ties: 1, cases: 10 },
    { ...NONE, losses: 1, cases: 1 },
  ];
  expect(preferenceOf(tallies, 1)).toMatchObject({
    winRate: { value: 0.7 },
    pValue: expect.closeTo(22 / 1024, 8),
    differs: true,
  });
});

test.each([
  { cases: 20, trials: 1, tying: 0 },
  { cases: 100, trials: 1, tying: 0.5 },
  { cases: 30, trials: 3, tying: 0.2 },
])("equal sides are seldom told apart, and the interval covers one half: %o", ({ cases, trials, tying }) => {
  const random = seededRandom();
  // Every trial of a case goes the same way, which is the hardest for an interval.
  const drawCase = () => ({
    ...NONE,
    [random() < tying ? "ties" : random() < 0.5 ? "wins" : "losses"]: trials,
    cases: 1,
  });
  const results = Array.from({ length: REPEATS }, () => preferenceOf(Array.from({ length: cases }, drawCase), trials));
  expect(results.filter(({ differs }) => differs).length / REPEATS).toBeLessThanOrEqual(0.05);
  expect(results.filter(({ winRate }) => winRate.low <= 0.5 && winRate.high >= 0.5).length / REPEATS).toBeGreaterThan(
    0.94,
  );
});
