import type { MetricChoice } from "../../../engine/judging/types.ts";

/** Any other metric, a plugin's included, is trusted to read the expected output. */
const BLIND_TO_EXPECTED_OUTPUT = new Set([
  "ActionClaims",
  "AnswerRelevancy",
  "Bias",
  "Cost",
  "Faithfulness",
  "Hallucination",
  "JsonSchema",
  "Latency",
  "Refusal",
  "Regex",
  "StatusCode",
  "Summarization",
  "ToolArguments",
  "ToolCorrectness",
  "Toxicity",
]);

/** The metrics whose option `value` takes the place of the expected output. */
const TAKE_A_VALUE = ["Contains", "ExactMatch", "Number"];

export function isBlind(choice: MetricChoice): boolean {
  const { name, options } = choice;
  return (
    BLIND_TO_EXPECTED_OUTPUT.has(name) || (TAKE_A_VALUE.includes(name) && "value" in options) || hasOwnRubric(choice)
  );
}

export function hasOwnRubric({ name, options }: MetricChoice): boolean {
  return name === "GEval" && "rubric" in options;
}

/** Whether it is a GEval that grades by the case's rubric or expected output. */
export function gradesByCase(choice: MetricChoice): boolean {
  return choice.name === "GEval" && !hasOwnRubric(choice);
}

export function demandsNoOtherCalls({ name, options }: MetricChoice): boolean {
  return name === "ToolCorrectness" && options.mode === "exact";
}
