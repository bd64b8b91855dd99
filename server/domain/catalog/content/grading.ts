import type { MetricChoice } from "../../../engine/judging/types.ts";
import { columnDecoder, type RubricType, type Suite } from "../../../platform/db/client.ts";
import type { CaseContent } from "./input.ts";
import { mergeChoices } from "./merge.ts";
import { hashedChoices, upgradeChoices } from "./stored.ts";

/** How a suite has its cases graded. */
export interface Grading {
  rubricType: RubricType;
  metrics: MetricChoice[];
}

/** The one metric of each rubric type that has only one. */
export const SOLE_METRIC: Record<Exclude<RubricType, "COMPOSITE">, string> = {
  EXACT_MATCH: "ExactMatch",
  STATUS_CODE: "StatusCode",
  LLM_JUDGE: "GEval",
};

const decodeMetrics = columnDecoder(upgradeChoices);

export function gradingOf(suite: Pick<Suite, "rubricType" | "metrics">): Grading {
  return { rubricType: suite.rubricType, metrics: decodeMetrics(suite.metrics) };
}

/** A way of grading as any fingerprint covers it. */
export function hashedGrading({ rubricType, metrics }: Grading): object {
  return { rubricType, metrics: hashedChoices(metrics) };
}

/**
 * The metrics that score a case. In a composite suite, a case that chooses none of its own also gets those that its
 * expected tool calls and status call for. One that does choose has had its say, and `caseWarnings` tells what it left out.
 */
export function metricsFor(grading: Grading | null, content: CaseContent): MetricChoice[] {
  if (!grading) return content.metrics;
  const chosen = mergeChoices(grading.metrics, content);
  const byDefault = (name: string): MetricChoice => ({ name, threshold: null, options: {} });
  if (grading.rubricType !== "COMPOSITE") {
    return chosen.length > 0 ? chosen : [byDefault(SOLE_METRIC[grading.rubricType])];
  }
  if (content.metrics.length > 0) return chosen;

  const expected = {
    StatusCode: content.expectedStatus !== null,
    ToolCorrectness: content.expectedToolCalls.length > 0,
    GEval: chosen.length === 0 && (content.expectedOutput !== null || content.rubric !== null),
  };
  const implied = Object.entries(expected).filter(
    ([metric, isExpected]) => isExpected && !chosen.some(({ name }) => name === metric),
  );
  return [...chosen, ...implied.map(([name]) => byDefault(name))];
}
