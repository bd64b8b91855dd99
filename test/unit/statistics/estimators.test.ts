import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { cohensKappa } from "../../../server/engine/statistics/agreement.ts";
import { inPercent, meanInterval } from "../../../server/engine/statistics/estimate.ts";
import { pairedChange } from "../../../server/engine/statistics/paired.ts";
import { passHatK, passRateInterval, wilsonInterval } from "../../../server/engine/statistics/pass-rate.ts";
import { scoreChange } from "../../../server/engine/statistics/score-change.ts";
import { mantelHaenszel, mcNemarExact, pairedPValue } from "../../../server/engine/statistics/significance.ts";
import reference from "./reference.json" with { type: "json" };

const tallies = (passes: number[]) => passes.map((count) => ({ passes: count, cases: 1 }));
const each = (trials: number) => ({ baseline: trials, candidate: trials });
const paired = (before: number[], after: number[]) =>
  before.map((baseline, index) => ({ baseline, candidate: after[index], cases: 1 }));
const between = (low: number, high: number, digits = 9) => ({
  low: expect.closeTo(low, digits),
  high: expect.closeTo(high, digits),
});

/** Cases that passed or failed all their trials: on both sides, as the candidate only, as the baseline only, on neither. */
const table = ([both, fixed, broken, neither]: number[], trials = 1) => [
  { baseline: trials, candidate: trials, cases: both },
  { baseline: 0, candidate: trials, cases: fixed },
  { baseline: trials, candidate: 0, cases: broken },
  { baseline: 0, candidate: 0, cases: neither },
];

describe("against SciPy and statsmodels", () => {
  it.each(reference.wilson)("Wilson's interval for %i of %i", (passed, size, low, high) => {
    expect(wilsonInterval(passed / size, size)).toMatchObject(between(low, high));
  });

  it.each(reference.clustered)("the interval for passes %j of %i trials", (passes, trials, low, high) => {
    expect(passRateInterval(tallies(passes), trials)).toMatchObject(between(low, high));
  });

  it.each(reference.passHatK)("pass^k for passes %j of %i trials and k = %i", (passes, trials, k, chance) => {
    expect(passHatK(tallies(passes), trials, k)).toBeCloseTo(chance, 12);
  });

  it.each(reference.mcNemar)("McNemar's test for %i broken and %i fixed", (broken, fixed, pValue) => {
    expect(mcNemarExact(broken, fixed) / pValue).toBeCloseTo(1, 9);
    expect(pairedPValue(table([3, fixed, broken, 2]), each(1)) / pValue).toBeCloseTo(1, 9);
  });

  it.each(reference.permutation)("the permutation test of %j against %j", (before, after, pValue) => {
    expect(pairedPValue(paired(before, after), each(5))).toBeCloseTo(pValue, 12);
  });

  it.each(reference.largePermutation)("the permutation test from %i changed cases up", (up1, down1, up2, down2, p) => {
    const pairs = [...table([0, up1, down1, 0], 1), ...table([0, up2, down2, 0], 2)];
    expect(pairedPValue(pairs, each(2))).toBeCloseTo(p, 4);
  });

  it.each(reference.meanInterval)("the t interval around %f", (mean, deviation, size, low, high) => {
    expect(meanInterval(mean, deviation, size)).toMatchObject(between(low, high));
  });

  it.each(reference.scoreChange)("a change in scores of %f", (mean, deviation, largest, cases, low, high) => {
    expect(scoreChange({ mean, deviation, largest, cases })).toMatchObject(between(low, high));
  });

  it.each(reference.mantelHaenszel)("the Mantel-Haenszel test of %j against %j", (before, after, trials, pValue) => {
    const [baseline, candidate] = trials;
    expect(mantelHaenszel(paired(before, after), { baseline, candidate })).toBeCloseTo(pValue, 9);
  });

  it.each(reference.kappa)("Cohen's kappa from the counts %j", (counts, kappa) => {
    const pairs = counts.flatMap((row, a) => row.map((times, b) => [a, b, times] as const));
    expect(cohensKappa(pairs)).toBeCloseTo(kappa, 12);
  });
});

it("a whole percentage is shown as one", () => {
  for (let passed = 0; passed <= 100; passed++) expect(inPercent(wilsonInterval(passed / 100, 100)).value).toBe(passed);
});

describe("the interval of a paired change", () => {
  it.each(reference.newcombe)("is Newcombe's for the counts %j", (counts, low, high) => {
    expect(pairedChange(table(counts), each(1))).toMatchObject(between(low, high));
  });

  it("gains nothing from trials that only repeat one another, and nor does the test", () => {
    const [once, often] = [table([30, 2, 9, 4]), table([30, 2, 9, 4], 10)];
    const { low, high } = pairedChange(once, each(1));
    expect(pairedChange(often, each(10))).toMatchObject(between(low, high));
    expect(pairedPValue(often, each(10))).toBe(pairedPValue(once, each(1)));
  });

  it("has some width, holds its value, stays within 100 points, and mirrors when the sides swap", () => {
    const runs = fc.integer({ min: 1, max: 7 }).chain((trials) => {
      const pair = fc.record({
        baseline: fc.nat(trials),
        candidate: fc.nat(trials),
        cases: fc.integer({ min: 1, max: 40 }),
      });
      return fc.tuple(
        fc.array(pair, { minLength: 1, maxLength: 6 }),
        fc.constant({ baseline: trials, candidate: trials }),
      );
    });
    const holds = fc.property(runs, ([pairs, trials]) => {
      const { value, low, high } = pairedChange(pairs, trials);
      const swapped = pairs.map((pair) => ({ ...pair, baseline: pair.candidate, candidate: pair.baseline }));
      expect([-1, low, value, high, 1].toSorted((a, b) => a - b)).toEqual([-1, low, value, high, 1]);
      expect(high).toBeGreaterThan(low);
      expect(pairedChange(swapped, trials)).toMatchObject(between(-high, -low));
      expect(pairedPValue(swapped, trials)).toBeCloseTo(pairedPValue(pairs, trials), 12);
    });
    fc.assert(holds, { seed: 1, numRuns: 500 });
  });
});
