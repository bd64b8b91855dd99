import type { MetricChoice } from "../../../engine/judging/types.ts";
import { columnDecoder, type RubricType, type Suite } from "../../../platform/db/client.ts";
import type { CaseContent } from "./input.ts";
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

/** The metrics that score a case. Where the suite and the case choose the same one, the case's settings win. */
export function metricsFor(grading: Grading | null, content: CaseContent): MetricChoice[] {
  if (!grading) return content.metrics;
  const chosen = new Map([...grading.metrics, ...content.metrics].map((choice) => [choice.name, choice]));
  const choice = (name: string) => chosen.get(name) ?? { name, threshold: null, options: {} };
  if (grading.rubricType !== "COMPOSITE") return [choice(SOLE_METRIC[grading.rubricType])];
  if (chosen.size > 0) return [...chosen.values()];

  const expected = {
    StatusCode: content.expectedStatus !== null,
    ToolCorrectness: content.expectedToolCalls.length > 0,
    GEval: content.expectedOutput !== null || content.rubric !== null,
  };
  return Object.entries(expected).flatMap(([name, isExpected]) => (isExpected ? choice(name) : []));
}
