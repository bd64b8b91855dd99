import { describe, expect, it } from "vitest";
import { decideGate } from "../../../server/domain/gates/gate/decide.ts";

const RUNS = { PASSED: { passed: 1 }, FAILED: {}, ERRORED: { errored: 1 }, CANCELLED: { cancelled: 1 } };

function verdictOf(status, baseline, { strict = false, warningCount = 0 } = {}) {
  const counts = { total: 1, passed: 0, errored: 0, cancelled: 0, stoppedBy: null, ...RUNS[status] };
  const facts = { ...counts, mustPass: { failed: 0, errored: 0 }, warningCount, baseline };
  return decideGate(facts, { passThreshold: 100, maxRegression: 5, strict }).verdict;
}

function changed(worst, best = worst, pairedCount = 10) {
  return { seen: { value: worst }, worst: { value: worst }, best: { value: best }, pairedCount, caseCount: 10 };
}

describe("the gate, with 5 points of regression allowed", () => {
  it.each([
    ["PASSED", "the fall is exactly the limit", "PASSED", changed(-5.000000000001)],
    ["REGRESSED", "the fall is greater", "PASSED", changed(-5.1)],
    ["REGRESSED", "it is greater however the errors would have gone", "ERRORED", changed(-20, -10)],
    ["INCONCLUSIVE", "errors could be hiding a greater fall", "PASSED", changed(-10, 0)],
    ["PASSED", "half of the cases are paired", "PASSED", changed(0, 0, 5)],
    ["INCONCLUSIVE", "fewer are", "PASSED", changed(0, 0, 4)],
    ["REGRESSED", "the few that are paired fell", "PASSED", changed(-50, -50, 4)],
    ["INCONCLUSIVE", "there is nothing to compare with", "PASSED", { unusable: "None was found." }],
    ["INCONCLUSIVE", "the run errored", "ERRORED", changed(0)],
    ["FAILED", "the run failed, though no worse than before", "FAILED", changed(0)],
    ["CANCELLED", "the run was stopped", "CANCELLED", null],
  ])("is %s when %s", (verdict, _, status, baseline) => {
    expect(verdictOf(status, baseline)).toBe(verdict);
  });

  it("lets a warning stop a pass only when it is strict, and never soften a failure", () => {
    expect(verdictOf("PASSED", null, { warningCount: 1 })).toBe("PASSED");
    expect(verdictOf("PASSED", null, { strict: true })).toBe("PASSED");
    expect(verdictOf("PASSED", null, { strict: true, warningCount: 1 })).toBe("INCONCLUSIVE");
    expect(verdictOf("FAILED", null, { strict: true, warningCount: 1 })).toBe("FAILED");
  });
});
