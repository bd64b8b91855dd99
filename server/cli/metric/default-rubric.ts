import type { LabelledSample } from "./labelled.ts";

const GENERAL_RUBRIC = "The answer does what the prompt asks, correctly and completely.";

/** What GEval grades by when no row gives it a rubric or an expected output. */
export function defaultRubric(metric: string, rows: LabelledSample[]): string | undefined {
  const lacksStandard = rows.every(({ sample }) => !sample.rubric && !sample.expectedOutput);
  return metric === "GEval" && lacksStandard ? GENERAL_RUBRIC : undefined;
}
