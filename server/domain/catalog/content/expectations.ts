import type { MetricChoice } from "../../../engine/judging/types.ts";

/** Any other metric, a plugin's included, is trusted to read the expected output. */
const BLIND_TO_EXPECTED_OUTPUT = new Set([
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
  "ToolCorrectness",
  "Toxicity",
]);

export function isBlind({ name, options }: MetricChoice): boolean {
  return BLIND_TO_EXPECTED_OUTPUT.has(name) || (["Contains", "ExactMatch"].includes(name) && "value" in options);
}

export function demandsNoOtherCalls({ name, options }: MetricChoice): boolean {
  return name === "ToolCorrectness" && options.mode === "exact";
}
