import { Writable } from "node:stream";
import { describe, expect, it } from "vitest";
import { junitReport } from "../../../server/cli/reports/junit.ts";
import { markdownReport } from "../../../server/cli/reports/markdown.ts";
import { commandOutcome, type Report } from "../../../server/cli/reports/outcome.ts";
import { printReport } from "../../../server/cli/reports/terminal.ts";
import type { Comparison } from "../../../server/cli/runs/comparison.ts";
import { createProgress } from "../../../server/cli/runs/progress.ts";
import type { RunResult } from "../../../server/cli/runs/results.ts";

function runWith(status: RunResult["status"]): RunResult {
  return {
    id: "id",
    name: "Checks",
    status,
    revision: null,
    labels: {},
    isolation: "ENFORCED",
    trials: 1,
    summary: null,
    passThreshold: 100,
    createdAt: "2026-01-01T00:00:00Z",
    finishedAt: "2026-01-01T00:00:01Z",
    counts: { total: 1, passed: 0, failed: 1, errored: 0, cancelled: 0 },
  };
}

/** A failure in which every text is `text`. */
function reportOf(text: string): Report {
  const run = runWith("FAILED");
  const score = { metric: "GEval", step: null, value: 0, threshold: 0.5, passed: false, reason: text };
  const texts = { key: text, name: text, input: text, expectedOutput: text, output: text };
  const rest = { id: "id", tags: [], trial: 1, mustPass: false, latencyMs: 1, toolCalls: null, error: null };
  const caseRuns: Report["caseRuns"] = [
    { ...texts, ...rest, status: "FAILED", scores: [{ ...score, status: "SCORED" }] },
  ];
  return { run, caseRuns, outcome: commandOutcome(run), comparison: null };
}

function screenOf(terminal: { isTTY?: boolean; columns?: number } = {}) {
  const writes: string[] = [];
  const screen = new Writable({
    write(chunk, _, done) {
      writes.push(String(chunk));
      done();
    },
  });
  return { screen: Object.assign(screen, { getColorDepth: () => 1 }, terminal), writes };
}

describe("a model's text", () => {
  it("cannot steer a terminal or a CI runner", () => {
    const { screen, writes } = screenOf();
    printReport(reportOf("a\x1b[2J\x07\u202e\n::error::b\r##[error]c"), screen);
    expect(writes.join("")).toContain("Answer  a[2J ::error::b # #[error]c\n");
    expect(writes.join("")).not.toMatch(/[^\P{Cc}\n]|\u202e|^\s*::|##\[/mu);
  });

  it("is wrapped to a terminal's width with no word lost", () => {
    const { screen, writes } = screenOf({ isTTY: true, columns: 50 });
    const report = reportOf(`${"word ".repeat(30)}${"x".repeat(60)}`);
    printReport({ ...report, caseRuns: report.caseRuns.map((each) => ({ ...each, name: "Long" })) }, screen);
    expect(
      Math.max(
        ...writes
          .join("")
          .split("\n")
          .map(({ length }) => length),
      ),
    ).toBeLessThanOrEqual(50);
    expect(writes.join("").match(/word/g)).toHaveLength(90);
    expect(writes.join("").match(/x/g)).toHaveLength(180);
  });

  it("stays inside a code span in Markdown", () => {
    const markdown = markdownReport(reportOf("`` <img src=x> @all\n\n# [link](x)"));
    expect(markdown).toContain("  - Answer: ``` `` <img src=x> @all # [link](x) ```\n");
    expect(markdown.replace(/``` .* ```/g, "")).not.toMatch(/img|@all|link/);
  });

  it("stays text in XML, even where XML has no such character", () => {
    const xml = junitReport(reportOf('"></failure>]]>&nbsp;&amp;\x00\x1b\uffff'));
    expect(xml).toContain('Answer: "&gt;&lt;/failure&gt;]]&gt;&amp;nbsp;&amp;amp;\uFFFD\uFFFD\uFFFD</failure>');
    expect(xml).toContain('name="&quot;>&lt;/failure>]]>&amp;nbsp;&amp;amp;\uFFFD\uFFFD\uFFFD"');
    expect(xml).not.toMatch(/[^\P{Cc}\n]/u);
  });
});

describe("the verdict, with 5 points of regression allowed", () => {
  const changed = (worstCaseChange: number | null, bestCaseChange = worstCaseChange) =>
    ({
      worstCaseChange,
      bestCaseChange,
      passRateChange: worstCaseChange === null ? null : { value: worstCaseChange },
    }) as Comparison;

  it.each([
    ["PASSED", "the fall is exactly the limit", "PASSED", changed(-5.000000000001)],
    ["REGRESSED", "the fall is greater", "PASSED", changed(-5.1)],
    ["REGRESSED", "it is greater however the errors would have gone", "ERRORED", changed(-20, -10)],
    ["INCONCLUSIVE", "errors could be hiding a greater fall", "PASSED", changed(-10, 0)],
    ["INCONCLUSIVE", "no case is in both runs", "PASSED", changed(null)],
    ["INCONCLUSIVE", "no baseline was found", "PASSED", null],
    ["INCONCLUSIVE", "the run errored", "ERRORED", changed(0)],
    ["FAILED", "the run failed, though no worse than before", "FAILED", changed(0)],
    ["CANCELLED", "the run was stopped", "CANCELLED", null],
  ] as const)("is %s when %s", (verdict, _, status, comparison) => {
    expect(commandOutcome(runWith(status), { comparison, maxRegression: 5 }).verdict).toBe(verdict);
  });
});

describe("progress", () => {
  function shown(terminal: object, environment = {}) {
    const { screen, writes } = screenOf(terminal);
    const progress = createProgress(screen, environment);
    for (let passed = 0; passed <= 100; passed++) {
      const counts = { total: 100, pending: 100 - passed, passed, failed: 0, errored: 0, cancelled: 0 };
      progress.show({ status: "RUNNING", waitingReason: null, counts });
    }
    return writes;
  }

  it("is a bar on a terminal, redrawn on one line", () => {
    expect(shown({ isTTY: true, columns: 80 })[50]).toBe(
      `\r\x1b[2K${"█".repeat(15)}${"░".repeat(15)}  50/100  50 passed`,
    );
  });

  it("is a line for each tenth in CI, even on a terminal", () => {
    const lines = shown({ isTTY: true }, { CI: "true" });
    expect(lines).toHaveLength(11);
    expect(lines.at(-1)).toBe("100/100  100 passed\n");
  });
});
