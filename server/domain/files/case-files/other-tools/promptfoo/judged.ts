import { defaultChoice } from "../../../../../engine/judging/choice.ts";
import type { MetricChoice } from "../../../../../engine/judging/types.ts";
import { asText } from "../../../../../platform/core/json-path.ts";
import type { Assertion } from "./assertions.ts";
import { listOr } from "./config.ts";

/** One thing for GEval to grade. With no rubric, it grades the answer against the expected output. */
export interface Criterion {
  rubric: string | null;
  threshold: number | null;
  label: string | null;
}

const RUBRIC_TYPES = ["llm-rubric", "grade", "g-eval", "model-graded-closedqa"];
const FACT_TYPES = ["factuality", "model-graded-factuality"];

/** promptfoo's defaults for `similar`. */
const SIMILAR = { threshold: 0.75, model: "text-embedding-3-large" };

/** Similarity compares with the expected output, so it serves only where that is the assertion's text. */
export function similarityFor(assertion: Assertion, expectedOutput: string | null): MetricChoice | null {
  const { type, negated, value, threshold, embedder } = assertion;
  if (type !== "similar" || negated || value !== expectedOutput || value === null) return null;
  const options = { model: embedder ?? SIMILAR.model };
  return { ...defaultChoice("Similarity"), threshold: threshold ?? SIMILAR.threshold, options };
}

/** Empty when the assertion is not one for GEval. */
export function criteriaOf(
  assertion: Assertion,
  expectedOutput: string | null,
  note: (message: string) => void,
): Criterion[] {
  const { type, negated, value, label } = assertion;
  const texts = listOr(value)
    .map(asText)
    .filter((text) => text.trim());
  if (texts.length === 0) return [];
  if (RUBRIC_TYPES.includes(type)) {
    // At 0 promptfoo still asks its grader to pass the answer, while a metric would pass anything.
    const threshold = (!negated && assertion.threshold) || null;
    if (negated) return [{ rubric: `The answer must not meet this criterion: ${texts.join("\n")}`, threshold, label }];
    if (type !== "g-eval") return [{ rubric: texts.join("\n"), threshold, label }];
    if (texts.length > 1)
      note("Each criterion of a g-eval must reach the threshold. promptfoo asks that of their mean.");
    return texts.map((rubric) => ({ rubric, threshold, label }));
  }
  if (negated || (type !== "similar" && !FACT_TYPES.includes(type))) return [];
  if (type === "similar") {
    note(
      "A similar with several texts, or with one that is not the expected output, is judged by GEval at its default threshold.",
    );
  }
  const facts =
    texts.length > 1 ? `one of these:\n${texts.map((text) => `- ${text}`).join("\n")}` : `this: ${texts[0]}`;
  const rubric = value === expectedOutput ? null : `The answer agrees in its facts with ${facts}`;
  return [{ rubric, threshold: null, label }];
}
