import xml, { type XMLElement } from "xmlbuilder";
import { sum } from "../../engine/statistics/estimate.ts";
import type { CaseResult, RunResult } from "../runs/results.ts";
import { EXIT_CODES, type Report } from "./outcome.ts";
import { exchanges, isolationNote, oneLine, secondsOf, shortfalls, uniqueTitles, warnedCases } from "./words.ts";

export function junitReport(report: Report): string {
  return junitOf(report.run.name, [report]);
}

/** A test suite for each run. */
export function junitOf(name: string, reports: Report[]): string {
  // XML has no way to write most control characters.
  const root = xml.create("testsuites", { encoding: "UTF-8", invalidCharReplacement: "\uFFFD" });
  root.att({ name, ...totalsOf(reports) });
  for (const report of reports) addSuite(root, report);
  return `${root.end({ pretty: true })}\n`;
}

function totalsOf(reports: Report[]): object {
  return {
    tests: sum(reports, ({ run }) => run.counts.total + 1),
    failures: sum(reports, ({ run, outcome }) => run.counts.failed + Number(EXIT_CODES[outcome.verdict] === 1)),
    errors: sum(reports, ({ run, outcome }) => run.counts.errored + Number(EXIT_CODES[outcome.verdict] === 2)),
    skipped: sum(reports, ({ run }) => run.counts.cancelled),
    time: Math.max(...reports.map(({ run }) => secondsOf(run))),
  };
}

/** One test for each case run, and one for the verdict, so that a regression among passing cases shows as well. */
function addSuite(root: XMLElement, report: Report): void {
  const { run, caseRuns, outcome } = report;
  const exitCode = EXIT_CODES[outcome.verdict];
  const suite = root.ele("testsuite", { name: run.name, ...totalsOf([report]), timestamp: run.createdAt.slice(0, 19) });
  const properties = suite.ele("properties");
  const labels = Object.entries(Object(run.labels)).map(([name, value]) => [`label.${name}`, value]);
  for (const [name, value] of [["run", run.id], ["revision", run.revision], ["isolation", run.isolation], ...labels]) {
    if (value !== null) properties.ele("property", { name, value });
  }

  const titles = uniqueTitles(run, caseRuns, ["Verdict"]);
  for (const [index, caseRun] of caseRuns.entries())
    addTest(suite, { classname: run.name, name: titles[index] }, caseRun);
  const verdict = suite.ele("testcase", { classname: run.name, name: "Verdict", time: 0 });
  if (exitCode !== 0)
    verdict.ele(exitCode === 1 ? "failure" : "error", { type: outcome.verdict, message: outcome.reason });
  const notes = [...run.warnings.map(warningLine), isolationNote(run)].filter(Boolean);
  if (notes.length > 0) verdict.ele("system-out", notes.join("\n"));
}

function warningLine(warning: RunResult["warnings"][number]): string {
  const cases = warnedCases(warning, oneLine);
  return `Warning ${warning.code}: ${oneLine(warning.message, 1000)}${cases && ` Cases: ${cases}`}`;
}

function addTest(suite: XMLElement, names: object, caseRun: CaseResult): void {
  const { status, error, latencyMs } = caseRun;
  const time = ((latencyMs ?? 0) / 1000).toFixed(3);
  const test = suite.ele("testcase", { ...names, time });
  const reasons = shortfalls(caseRun).map(({ metric, score, reason }) => `${metric} ${score}: ${reason}`);
  const said = exchanges(caseRun).flatMap(([label, text]) => (text === null ? [] : `${label}: ${text}`));
  const details = [...reasons, ...said].join("\n");
  if (status === "FAILED") test.ele("failure", { message: oneLine(reasons.join(" ")) }, details);
  else if (status === "ERRORED") test.ele("error", { type: error?.code, message: error?.message }, details);
  else if (status !== "PASSED") test.ele("skipped", { message: error?.message });
}
