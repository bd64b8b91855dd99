import { stringifyExact } from "../../platform/core/long-integers.ts";
import type { Screen } from "../runs/progress.ts";
import { paintFor, table } from "../terminal/print.ts";
import { experimentNotes, troubles, variantTable } from "./experiment-words.ts";
import { reportFields } from "./json.ts";
import { junitOf } from "./junit.ts";
import { code, heading } from "./markdown.ts";
import { EXIT_CODES, type ExperimentReport } from "./outcome.ts";
import { verdictLine } from "./terminal.ts";
import { oneLine } from "./words.ts";

export function printExperiment(report: ExperimentReport, screen: Screen = process.stdout): void {
  const paint = paintFor(screen);
  const [header = "", ...rows] = table(variantTable(report, (text) => oneLine(text, 60)));
  const sections = [
    troubles(report).map(
      (each) => `${paint("yellow", "!")} ${each.code} in ${each.letters}: ${oneLine(each.message, 800)}`,
    ),
    [paint("dim", header), ...rows],
    experimentNotes(report, oneLine),
    [verdictLine(report.outcome, paint)],
  ];
  for (const lines of sections) if (lines.length > 0) screen.write(`\n${lines.join("\n")}\n`);
}

export function experimentMarkdown(report: ExperimentReport): string {
  const { experiment, outcome } = report;
  // In a table, a bar ends the cell even inside a code span, and a backslash could undo its escape.
  const [header = [], ...rows] = variantTable(report, (text) => code(text.replaceAll("|", "¦")));
  const blocks = [
    heading(experiment.name, outcome),
    outcome.reason,
    [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n"),
    experimentNotes(report, code)
      .map((note) => `- ${note}`)
      .join("\n"),
    troubles(report)
      .map((each) => `- ${code(each.code)} in ${each.letters}: ${code(each.message)}`)
      .join("\n"),
    `Experiment \`${experiment.id}\``,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** The first variant's report, with the experiment's verdict and every variant added. */
export function experimentJson({ experiment, outcome, variants }: ExperimentReport): string {
  const report = {
    ...(variants[0] && reportFields(variants[0])),
    ...outcome,
    exitCode: EXIT_CODES[outcome.verdict],
    experiment,
    variants: variants.map(({ standing: { variant, ...standing }, outcome, run, caseRuns }) => ({
      name: variant.name,
      letter: variant.letter,
      ...outcome,
      ...standing,
      run,
      caseRuns,
    })),
  };
  return `${stringifyExact(report, 2)}\n`;
}

/** A test suite for each variant. */
export function experimentJunit({ experiment, variants }: ExperimentReport): string {
  return junitOf(experiment.name, variants);
}
