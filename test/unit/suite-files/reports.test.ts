import { Writable } from "node:stream";
import { describe, expect, it } from "vitest";
import { jsonReport } from "../../../server/cli/reports/json.ts";
import { junitReport } from "../../../server/cli/reports/junit.ts";
import { markdownReport } from "../../../server/cli/reports/markdown.ts";
import type { Report } from "../../../server/cli/reports/outcome.ts";
import { printReport } from "../../../server/cli/reports/terminal.ts";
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
    warnings: [],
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
  return { run, caseRuns, outcome: { verdict: "FAILED", reason: "0 of 1 passed, and all must." }, comparison: null };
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

describe("a JUnit report", () => {
  it("gives each test a name of its own", () => {
    const report = reportOf("Refund");
    const named = (name, key) => ({ ...report.caseRuns[0], name, key });
    const caseRuns = [named("Refund", "a"), named("Refund", "b"), named("Refund [a]", "c"), named("Verdict", "d")];
    const names = [...junitReport({ ...report, caseRuns }).matchAll(/<testcase [^>]* name="(.*?)"/g)].map(
      ([, name]) => name,
    );
    expect(names).toEqual(["Refund [a]", "Refund [b]", "Refund [a]-2", "Verdict [d]", "Verdict"]);
  });
});

describe("every report", () => {
  const terminalReport = (report: Report) => {
    const { screen, writes } = screenOf();
    printReport(report, screen);
    return writes.join("");
  };

  it.each([terminalReport, markdownReport, junitReport, jsonReport])("tells of warnings and isolation: %o", (write) => {
    const report = reportOf("Refund");
    const warnings = [{ code: "NOT_SENT", message: "It stays here.", caseCount: 7, caseKeys: ["late-ferry"] }];
    const summary = {
      passRate: { value: 0, low: 0, high: 1 },
      metrics: [],
      targetUsage: { calls: 0 },
      judgeUsage: { calls: 0 },
      userUsage: { calls: 0 },
    };
    const text = write({ ...report, run: { ...report.run, summary, warnings, isolation: "COOPERATIVE" } });
    for (const part of ["It stays here.", "late-ferry", "COOPERATIVE"]) expect(text).toContain(part);
  });

  it("does not pass off tokens that nobody counted as 0", () => {
    const report = reportOf("Refund");
    const none = { calls: 0, inputTokens: 0, outputTokens: 0, cost: null };
    const usages = { targetUsage: { ...none, calls: 2 }, judgeUsage: none, userUsage: none };
    const summary = { passRate: { value: 0, low: 0, high: 1 }, metrics: [], ...usages };
    expect(terminalReport({ ...report, run: { ...report.run, summary } })).toMatch(/Target tokens +not reported/);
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
