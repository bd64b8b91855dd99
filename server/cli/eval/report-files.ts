import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import { experimentJson, experimentJunit, experimentMarkdown } from "../reports/experiment.ts";
import { jsonReport } from "../reports/json.ts";
import { junitReport } from "../reports/junit.ts";
import { markdownReport } from "../reports/markdown.ts";
import type { ExperimentReport, Report } from "../reports/outcome.ts";
import { baselinePath } from "./baseline.ts";
import type { EvalFlags } from "./command.ts";

const FORMATS = {
  junit: { ofRun: junitReport, ofExperiment: experimentJunit },
  json: { ofRun: jsonReport, ofExperiment: experimentJson },
  markdown: { ofRun: markdownReport, ofExperiment: experimentMarkdown },
};

/**
 * Empties the reports' files, and gives the function that fills them. A path that cannot be written is then found out
 * before anything is spent, and a run that breaks off cannot leave an earlier pass behind.
 */
export function openReports(flags: EvalFlags, inputs: string[]): (report: Report | ExperimentReport) => void {
  const wanted = Object.entries(FORMATS).flatMap(([format, render]) => {
    const path = flags[format as keyof typeof FORMATS];
    return path === undefined ? [] : { format, path, render };
  });
  for (const { format, path } of wanted) {
    if (inputs.some((input) => isSameFile(input, path))) {
      throw new SetupError(`--${format} would write over ${path}, which the suite is read from. Name another file.`);
    }
    const baseline = baselinePath(flags);
    if (baseline !== null && isSameFile(baseline, path)) {
      throw new SetupError(`--${format} would write over the baseline ${path}. Name another file.`);
    }
    write(path, "");
  }
  return (report) => {
    for (const { path, render } of wanted)
      write(path, "experiment" in report ? render.ofExperiment(report) : render.ofRun(report));
  };
}

function isSameFile(first: string, second: string): boolean {
  try {
    const [a, b] = [statSync(first), statSync(second)];
    return a.dev === b.dev && a.ino === b.ino;
  } catch {
    return false;
  }
}

function write(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    throw new SetupError(`Cannot write the report ${path} (${messageOf(error)}).`);
  }
}
