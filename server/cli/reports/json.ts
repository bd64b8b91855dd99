import { stringifyExact } from "../../platform/core/long-integers.ts";
import { EXIT_CODES, type Report } from "./outcome.ts";

/** Below `run`, `comparison` and `caseRuns`, fields have the names and meanings that they have in GraphQL. */
export function jsonReport({ outcome, run, comparison, caseRuns }: Report): string {
  const cases = comparison && { brokenCases: comparison.brokenCases.nodes, fixedCases: comparison.fixedCases.nodes };
  const report = {
    ...outcome,
    exitCode: EXIT_CODES[outcome.verdict],
    warnings: run.warnings,
    run,
    comparison: comparison && { ...comparison, ...cases },
    caseRuns,
  };
  return `${stringifyExact(report, 2)}\n`;
}
