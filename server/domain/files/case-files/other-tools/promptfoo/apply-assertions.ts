import { choiceKey, defaultChoice } from "../../../../../engine/judging/choice.ts";
import type { MetricChoice } from "../../../../../engine/judging/types.ts";
import { asText } from "../../../../../platform/core/json-path.ts";
import type { TestCaseInput } from "../../../../catalog/content/input.ts";
import { combined, metricsFor } from "./assertion-metrics.ts";
import type { Assertion } from "./assertions.ts";

/** Assertions whose value is a good answer, in the order in which they supply the expected output. */
const REFERENCE_TYPES = ["equals", "factuality", "model-graded-factuality", "similar", "context-recall"];
const FACT_TYPES = new Set(["factuality", "model-graded-factuality", "similar"]);
const RUBRIC_TYPES = new Set(["llm-rubric", "grade", "g-eval", "model-graded-closedqa"]);

type Checks = Pick<TestCaseInput, "expectedOutput" | "rubric" | "metrics" | "enabled">;

/** Turns promptfoo's assertions into a case's metrics, rubric and expected output, on top of what it already has. */
export function applyAssertions<A extends Assertion>(
  assertions: A[],
  own: Checks,
  note: (message: string) => void,
): Checks & { unused: A[] } {
  const expectedOutput = own.expectedOutput ?? referenceOf(assertions);
  const metrics = new Map<string, MetricChoice>(
    own.metrics?.map(({ name, label, threshold, options }) => [
      choiceKey({ name, label: label ?? null }),
      { name, label: label ?? null, threshold: threshold ?? null, options: options ?? {} },
    ]),
  );
  const criteria = own.rubric ? [own.rubric] : [];
  const facts: string[] = [];
  const unused: A[] = [];

  /** Null once the assertion is part of the case; otherwise why it is not. */
  function adopt(assertion: A): string | null {
    const { type, negated, value, threshold } = assertion;
    if (value !== null && (RUBRIC_TYPES.has(type) || (FACT_TYPES.has(type) && !negated))) {
      const text = Array.isArray(value) ? value.map(asText).join("\n") : asText(value);
      if (FACT_TYPES.has(type)) facts.push(text);
      else criteria.push(negated ? `The answer must not meet this criterion: ${text}` : text);
      if (type === "similar")
        note("similar is judged by GEval and not by embeddings, so its threshold does not apply.");
      const asked = [metrics.get("GEval")?.threshold, RUBRIC_TYPES.has(type) && !negated ? threshold : null];
      const given = asked.filter((each) => typeof each === "number");
      metrics.set("GEval", { ...defaultChoice("GEval"), threshold: given.length > 0 ? Math.max(...given) : null });
      return null;
    }
    const choices = metricsFor(assertion, expectedOutput);
    for (const choice of choices) {
      const earlier = metrics.get(choice.name);
      const selection = earlier ? combined(earlier, choice) : choice;
      if (!selection) continue;
      metrics.set(choice.name, selection);
      if (type === "context-recall" && value !== null && asText(value) !== expectedOutput) {
        unused.push(assertion);
        note("ContextualRecall looks for the expected output in the context, not for context-recall's own text.");
      }
      return null;
    }
    return choices[0] ? `the case already uses ${choices[0].name} in another way` : "no metric makes that check";
  }

  for (const assertion of assertions) {
    const obstacle = assertion.obstacle ?? adopt(assertion);
    if (!obstacle) continue;
    unused.push(assertion);
    const title = `${assertion.negated ? "not-" : ""}${assertion.type.slice(0, 40)}`;
    note(`The assertion "${title}" is not checked: ${obstacle}. It is kept in metadata.notImported.`);
  }

  // With no rubric, GEval already judges the answer against the expected output.
  if (criteria.length > 0 || facts.some((fact) => fact !== expectedOutput)) {
    criteria.push(...facts.map((fact) => `The answer agrees in its facts with: ${fact}`));
  }
  const rubric = criteria.length > 1 ? criteria.map((criterion) => `- ${criterion}`).join("\n") : criteria[0];
  const isUnchecked = metrics.size === 0 && !rubric && !expectedOutput;
  if (isUnchecked) note("No assertion is left to check, so the case is disabled until you give it a metric.");
  return {
    metrics: [...metrics.values()],
    ...(expectedOutput ? { expectedOutput } : {}),
    ...(rubric ? { rubric } : {}),
    ...(isUnchecked ? { enabled: false } : {}),
    unused,
  };
}

function referenceOf(assertions: Assertion[]): string | null {
  const usable = assertions.filter(({ obstacle, negated, value }) => !obstacle && !negated && value !== null);
  const [reference] = REFERENCE_TYPES.flatMap((wanted) => usable.filter(({ type }) => type === wanted));
  return reference ? asText(reference.value) : null;
}
