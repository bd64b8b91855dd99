import { expect, test } from "vitest";
import { areaUnderCurve, bestThreshold, cohensKappa } from "../../../server/engine/statistics/agreement.ts";

/** The pairs behind a table of counts. */
const pairsOf = (counts: number[][]) =>
  counts.flatMap((row, first) => row.flatMap((count, second) => Array(count).fill([first, second])));

const labelled = (bad: number[], good: number[]) => [
  ...bad.map((score) => ({ score, good: false })),
  ...good.map((score) => ({ score, good: true })),
];

test("kappa matches the textbook example of two readers and 50 grant proposals", () => {
  // biome-ignore format: a table
  expect(cohensKappa(pairsOf([[20, 5], [10, 15]]))).toBe(0.4);
});

test("kappa matches the three-category example of Cohen (1960)", () => {
  // biome-ignore format: a table
  expect(cohensKappa(pairsOf([[88, 14, 18], [10, 40, 10], [2, 6, 12]]))).toBeCloseTo(0.492, 3);
});

test("the area under the curve matches the 109 rated scans of Hanley and McNeil (1982)", () => {
  const ratings = (counts: number[]) => counts.flatMap((count, rating) => Array(count).fill(rating));
  expect(areaUnderCurve(labelled(ratings([33, 6, 6, 11, 2]), ratings([3, 2, 2, 11, 33])))).toBeCloseTo(0.893, 3);
});

test("the best threshold is the strictest of the best, and is not swayed by the commoner label", () => {
  expect(bestThreshold(labelled([0.1, 0.4], [0.35, 0.8]))).toBe(0.8);
  expect(bestThreshold(labelled([0.5], [0.2, 0.3, 0.9, 0.9, 0.9]))).toBe(0.9);
});

test("figures that are undefined are null", () => {
  expect([cohensKappa([]), cohensKappa([["pass", "pass"]])]).toEqual([null, null]);
  expect([areaUnderCurve(labelled([], [1])), bestThreshold(labelled([0.9], [0.1]))]).toEqual([null, null]);
});
