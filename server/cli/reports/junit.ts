import xml, { type XMLElement } from "xmlbuilder";
import type { CaseResult, RunResult } from "../runs/results.ts";
import { EXIT_CODES, type Report } from "./outcome.ts";
import { exchanges, isolationNote, oneLine, secondsOf, shortfalls, uniqueTitles, warnedCases } from "./words.ts";

/** One test for each case run, and one for the verdict, so that a regression among passing cases shows as well. */
export function junitReport({ run, caseRuns, outcome }: Report): string {
  const exitCode = EXIT_CODES[outcome.verdict];
  const { total, failed, errored, cancelled } = run.counts;
  const totals = {
    name: run.name,
    tests: total + 1,
    failures: failed + Number(exitCode === 1),
    errors: errored + Number(exitCode === 2),
    skipped: cancelled,
    time: secondsOf(run),
  };
  // XML has no way to write most control characters.
  const root = xml.create("testsuites", { encoding: "UTF-8", invalidCharReplacement: "\uFFFD" }).att(totals);
  const suite = root.ele("testsuite", { ...totals, timestamp: run.createdAt.slice(0, 19) });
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
  return `${root.end({ pretty: true })}\n`;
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
