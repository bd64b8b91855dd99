import { isConversation } from "../../../engine/conversation/scenario.ts";
import { isSameChoice } from "../../../engine/judging/choice.ts";
import type { MetricChoice, MetricRegistry } from "../../../engine/judging/types.ts";
import { type FieldIssue, under } from "../../../platform/core/errors.ts";
import type { RubricType } from "../../../platform/db/client.ts";
import { scenarioIssues } from "./conversation-rules.ts";
import { gradesByCase, hasOwnRubric } from "./expectations.ts";
import { type GradedPart, type Grading, gradedParts, SOLE_METRIC } from "./grading.ts";
import type { CaseContent } from "./input.ts";

/** What is wrong with a case, as a target's own (`grading` is null) or as a suite's. */
export function caseIssues(registry: MetricRegistry, grading: Grading | null, content: CaseContent): FieldIssue[] {
  const parts = gradedParts(grading, content);
  const isScored = parts.some(({ metrics }) => metrics.length > 0);
  const issues = scenarioIssues(content);
  if (!grading && !isConversation(content)) {
    issues.push(...choiceIssues(registry, content.metrics));
    if (content.expectedOutput === null) issues.push({ field: "expectedOutput", message: "Required." });
    if (!isScored) issues.push({ field: "metrics", message: "Choose at least one metric." });
    return [...issues, ...rubricIssues(content.metrics, content.rubric)];
  }
  for (const part of parts) {
    const found = partIssues(registry, grading?.rubricType ?? "COMPOSITE", part);
    issues.push(...(part.turn === null ? found : under(`turns.${part.turn - 1}`, found)));
  }
  const message = "Expect something: an output, a rubric, tool calls or a status.";
  return isScored ? issues : [...issues, { field: "expectedOutput", message }];
}

function partIssues(registry: MetricRegistry, rubricType: RubricType, { expected, metrics }: GradedPart): FieldIssue[] {
  const issues = [...choiceIssues(registry, expected.metrics), ...ignoredMetricIssues(rubricType, expected.metrics)];
  const require = (isMet: boolean, field: string, message: string) => isMet || issues.push({ field, message });
  const has = (name: string) => metrics.some((metric) => metric.name === name);
  const needsExpected = metrics.find((metric) => registry.get(metric.name)?.requires.includes("expectedOutput"));
  const hasExpected = expected.expectedOutput !== null;
  require(!needsExpected || hasExpected, "expectedOutput", `Required by ${needsExpected?.name}.`);
  require(!metrics.some(gradesByCase) ||
    hasExpected ||
    expected.rubric !== null, "expectedOutput", "GEval needs this or a rubric.");
  for (const { name, options } of metrics.filter(({ name }) => name === "ExactMatch" || name === "Contains")) {
    require(hasExpected || Object.keys(options).length > 0, "expectedOutput", `Required by ${name}.`);
  }
  const lacksNumber = metrics.some(
    ({ name, options }) => name === "Number" && registry.get(name)?.builtIn && !("value" in options),
  );
  require(!lacksNumber || hasExpected, "expectedOutput", "Required by Number.");
  require(!has("StatusCode") || expected.expectedStatus !== null, "expectedStatus", "Required by StatusCode.");
  return [...issues, ...rubricIssues(metrics, expected.rubric)];
}

/** What is wrong with a choice of metrics outside a case: a test step's, a suite's, or those to score a run again by. */
export function metricIssues(
  registry: MetricRegistry,
  metrics: MetricChoice[],
  rubric: string | null = null,
): FieldIssue[] {
  return [...choiceIssues(registry, metrics), ...rubricIssues(metrics, rubric)];
}

/** A metric that the rubric type would leave out is refused, so that nobody believes it is being checked. */
export function ignoredMetricIssues(rubricType: RubricType, metrics: MetricChoice[]): FieldIssue[] {
  if (rubricType === "COMPOSITE") return [];
  const sole = SOLE_METRIC[rubricType];
  return metrics.flatMap(({ name }, index) => {
    const message = `The suite's rubric type scores with ${sole} alone and would ignore ${name}. Make it composite.`;
    return name === sole ? [] : { field: `metrics.${index}.name`, message };
  });
}

function choiceIssues(registry: MetricRegistry, metrics: MetricChoice[]): FieldIssue[] {
  return metrics.flatMap((choice, index) => {
    const isRepeat = metrics.findIndex((other) => isSameChoice(other, choice)) < index;
    const issues = isRepeat
      ? [{ field: "name", message: `${choice.name} is chosen twice. Give each a label of its own.` }]
      : registry.checkChoice(choice);
    return under(`metrics.${index}`, issues);
  });
}

function rubricIssues(metrics: MetricChoice[], rubric: string | null): FieldIssue[] {
  if (rubric === null || metrics.some(gradesByCase)) return [];
  const message = metrics.some(hasOwnRubric)
    ? "Each GEval here has a rubric of its own, so none would grade against this one. Add a GEval that has none."
    : "A rubric needs the GEval metric, which grades against it.";
  return [{ field: "rubric", message }];
}
