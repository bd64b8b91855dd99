import { isDeepStrictEqual } from "node:util";
import { isSameChoice } from "../../../engine/judging/choice.ts";
import type { MetricChoice } from "../../../engine/judging/types.ts";
import type { Json } from "../../../platform/core/json.ts";
import type { Expectations } from "./input.ts";

const TEXT_METRICS = ["Contains", "ExactMatch", "Regex"];

/** A suite's metrics with a case's own laid over them. A case can add to what its suite rules out, and lift none of it. */
export function mergeChoices(ofSuite: MetricChoice[], { metrics, expectedOutput }: Expectations): MetricChoice[] {
  const choices = [...ofSuite];
  for (const own of metrics) {
    const index = ofSuite.findIndex((choice) => isSameChoice(choice, own));
    const shared = ofSuite[index];
    if (shared && !areSeparateChecks(shared, own, expectedOutput)) choices[index] = merged(shared, own);
    else choices.push(setApart(own, shared ? [...choices, ...metrics] : choices));
  }
  return choices;
}

/** Where a choice has the name and label of another, it gets "case" in its label, so that no two scores are alike. */
export function setApart(choice: MetricChoice, others: MetricChoice[]): MetricChoice {
  if (!others.some((other) => isSameChoice(other, choice))) return choice;
  return setApart({ ...choice, label: choice.label === null ? "case" : `${choice.label}, case` }, others);
}

/** The tools that a choice rules out. */
export function forbiddenBy({ name, options: { forbidden } }: MetricChoice): string[] {
  return name === "ToolCorrectness" && Array.isArray(forbidden) ? forbidden.map(String) : [];
}

function merged(shared: MetricChoice, own: MetricChoice): MetricChoice {
  const forbidden = [...new Set([...forbiddenBy(shared), ...forbiddenBy(own)])];
  return {
    ...own,
    threshold: own.threshold ?? shared.threshold,
    options: { ...shared.options, ...own.options, ...(forbidden.length > 0 && { forbidden }) },
  };
}

/**
 * Merging "never says A" with "says B" would give "never says B", which neither asked for. Merging "says A" with "says
 * the expected output" would leave the expected output unscored. So in either case both are scored.
 */
function areSeparateChecks(shared: MetricChoice, own: MetricChoice, expectedOutput: string | null): boolean {
  const namesItsText = (own.options.value ?? own.options.pattern) !== undefined;
  const replacesTheText = namesItsText && !shared.options.negate && !own.options.negate;
  if (!TEXT_METRICS.includes(own.name) || replacesTheText) return false;
  const fallback = own.name === "Regex" ? null : expectedOutput;
  const soughtBy = ({ options }: MetricChoice): Json => options.value ?? options.pattern ?? fallback;
  return soughtBy(shared) !== null && soughtBy(own) !== null && !isDeepStrictEqual(soughtBy(shared), soughtBy(own));
}
