import { stringifyExact } from "../../platform/core/long-integers.ts";
import { EXIT_CODES, type Report } from "./outcome.ts";

export function jsonReport(report: Report): string {
  return `${stringifyExact(reportFields(report), 2)}\n`;
}

/** Below `run`, `comparison` and `caseRuns`, fields have the names and meanings that they have in GraphQL. */
export function reportFields({ outcome, run, comparison, caseRuns, snapshot }: Report): object {
  const cases = comparison && { brokenCases: comparison.brokenCases.nodes, fixedCases: comparison.fixedCases.nodes };
  return {
    ...outcome,
    exitCode: EXIT_CODES[outcome.verdict],
    warnings: run.warnings,
    run,
    comparison: comparison && { ...comparison, ...cases },
    caseRuns,
    snapshot,
  };
}
