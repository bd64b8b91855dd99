import { expect, test } from "vitest";
import { draw } from "../../../bench/judge/draw.ts";
import { aucInterval } from "../../../bench/judge/report.ts";
import { sampleOf } from "../../../server/engine/judging/sample.ts";

test("a draw is balanced, is the start of any larger one, and depends on the seed", () => {
  const rows = Array.from({ length: 30 }, (_, row) => ({ place: `row ${row}`, good: row < 10, sample: sampleOf({}) }));
  const eight = draw(rows, 8, "1");
  expect(eight.filter(({ good }) => good)).toHaveLength(4);
  expect(draw(rows, 20, "1").slice(0, 8)).toEqual(eight);
  expect(draw(rows, 8, "2")).not.toEqual(eight);
  expect(new Set(draw(rows, Number.POSITIVE_INFINITY, "1"))).toEqual(new Set(rows));
});

test("an AUC's interval has a width even when the judge was always right", () => {
  // By chance alone the variance is Mann and Whitney's, (m + n + 1) / 12mn.
  expect(aucInterval(0.5, 500, 500).high).toBeCloseTo(0.5 + 1.96 * Math.sqrt(1001 / (12 * 500 * 500)), 2);
  expect(aucInterval(1, 5, 5)).toEqual({ value: 1, low: expect.toSatisfy((low) => low > 0.5 && low < 0.8), high: 1 });
});
