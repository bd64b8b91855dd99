import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { canaryVerdict } from "../../../server/domain/gates/canaries/verdict.ts";

const NO_MISS = { failed: 0, errored: 0 };

function statusOf([passedBefore, unjudged], [passed, errored], policy = {}, mustPass = NO_MISS) {
  const [seen, worst, best] = [0, -unjudged, errored].map((open) => ({
    value: passed - passedBefore + open,
    pValue: 1,
  }));
  const baseline = { seen, worst, best, pairedCount: 100, caseCount: 100 };
  const facts = { total: 100, passed, errored, cancelled: 0, mustPass, warningCount: 0, baseline };
  return canaryVerdict(facts, { passThreshold: 80, maxRegression: 5, strict: false, ...policy }, passedBefore).status;
}

describe("a canary's verdict", () => {
  it.each([
    ["a drop of exactly what is allowed", [95, 0], [90, 0], "PASSED"],
    ["a drop of one more", [96, 0], [90, 0], "REGRESSED"],
    ["an improvement that is still below the threshold", [50, 0], [79, 0], "REGRESSED"],
    ["errors that could hide too large a drop", [96, 0], [90, 1], "INCONCLUSIVE"],
    ["errors that could hide a miss of the threshold", [80, 0], [79, 1], "INCONCLUSIVE"],
    ["errors too few to matter", [95, 0], [94, 3], "PASSED"],
    ["errors too few to excuse the drop", [100, 0], [85, 3], "REGRESSED"],
    ["judge errors on the live version that could hide a drop", [80, 20], [85, 0], "INCONCLUSIVE"],
    ["judge errors on the live version that could not", [0, 100], [95, 0], "PASSED"],
  ])("on %s", (_, baseline, candidate, expected) => {
    expect(statusOf(baseline, candidate)).toBe(expected);
  });

  it("follows a mustPass case, whatever the rates", () => {
    expect(statusOf([90, 0], [99, 0], {}, { failed: 1, errored: 0 })).toBe("REGRESSED");
    expect(statusOf([90, 0], [99, 1], {}, { failed: 0, errored: 1 })).toBe("INCONCLUSIVE");
  });

  it("is never a pass when nothing could be scored, even if the policy asks for nothing", () => {
    expect(statusOf([0, 100], [0, 100], { passThreshold: 0, maxRegression: 100 })).toBe("INCONCLUSIVE");
  });

  it("is decided only when every way that the errors could have gone agrees", () => {
    const side = fc.tuple(fc.integer({ min: 70, max: 90 }), fc.nat(10));
    const upTo = (most: number) => Array.from({ length: most + 1 }, (_, count) => count);
    const property = fc.property(side, side, ([before, unjudged], [after, errored]) => {
      const passes = upTo(unjudged).flatMap((x) => upTo(errored).map((y) => after + y >= Math.max(80, before + x - 5)));
      const agreed = passes.every(Boolean) ? "PASSED" : passes.some(Boolean) ? "INCONCLUSIVE" : "REGRESSED";
      expect(statusOf([before, unjudged], [after, errored])).toBe(agreed);
    });
    fc.assert(property, { seed: 5, numRuns: 500 });
  });
});
