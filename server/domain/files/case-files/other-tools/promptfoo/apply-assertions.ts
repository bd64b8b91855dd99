import { choiceKey, defaultChoice } from "../../../../../engine/judging/choice.ts";
import type { MetricChoice } from "../../../../../engine/judging/types.ts";
import { asText } from "../../../../../platform/core/json-path.ts";
import { LIMITS } from "../../../../../platform/core/limits.ts";
import type { TestCaseInput } from "../../../../catalog/content/input.ts";
import { combined, metricsFor } from "./assertion-metrics.ts";
import type { Assertion } from "./assertions.ts";
import { listOr } from "./config.ts";
import { type Criterion, criteriaOf, similarityFor } from "./judged.ts";

/** Assertions whose value is a good answer, in the order in which they supply the expected output. */
const REFERENCE_TYPES = ["similar", "equals", "factuality", "model-graded-factuality", "context-recall"];

type Checks = Pick<TestCaseInput, "expectedOutput" | "rubric" | "metrics" | "expectedToolCalls" | "enabled">;
/** By `choiceKey`. */
type Metrics = Map<string, MetricChoice>;

/** Turns promptfoo's assertions into a case's metrics, rubric and expected output, on top of what it already has. */
export function applyAssertions<A extends Assertion>(
  assertions: A[],
  own: Checks,
  note: (message: string) => void,
): Checks & { unused: A[] } {
  const expectedOutput = own.expectedOutput ?? referenceOf(assertions);
  const metrics: Metrics = new Map(
    own.metrics?.map(({ name, label, threshold, options }) => [
      choiceKey({ name, label: label ?? null }),
      { name, label: label ?? null, threshold: threshold ?? null, options: options ?? {} },
    ]),
  );
  const criteria: Criterion[] = [];
  const checks: Checks = expectedOutput ? { expectedOutput } : {};
  const unused: A[] = [];

  /** Whether the assertion is now part of the case. */
  function adopt(assertion: A): boolean {
    const { type, negated, value } = assertion;
    const similarity = similarityFor(assertion, expectedOutput);
    if (similarity) {
      note(
        `similar asks the judge's server for embeddings by ${similarity.options.model}. Change that in Similarity's options.`,
      );
      return select([similarity], metrics);
    }
    const judged = criteriaOf(assertion, expectedOutput, note);
    criteria.push(...judged);
    if (judged.length > 0) return true;
    if (type === "tool-call-f1" && value !== null && !negated && !checks.expectedToolCalls && !own.expectedToolCalls) {
      checks.expectedToolCalls = listOr(value).map((name) => ({ name: asText(name) }));
      note("tool-call-f1 becomes ToolCorrectness, which asks for exactly those calls, in that order.");
      return select([{ ...defaultChoice("ToolCorrectness"), options: { mode: "exact" } }], metrics);
    }
    if (type === "context-recall" && !negated && value !== null && asText(value) !== expectedOutput) {
      unused.push(assertion);
      note("ContextualRecall looks for the expected output in the context, not for context-recall's own text.");
    }
    return select(metricsFor(assertion, expectedOutput), metrics);
  }

  for (const assertion of assertions) {
    if (assertion.wasOptional) note("Every assertion of an assert-set must pass, whatever the set's threshold.");
    if (!assertion.obstacle && adopt(assertion)) continue;
    unused.push(assertion);
    const title = `${assertion.negated ? "not-" : ""}${assertion.type.slice(0, 40)}`;
    const obstacle = assertion.obstacle ?? "no metric makes that check";
    note(`The assertion "${title}" is not checked: ${obstacle}. It is kept in metadata.notImported.`);
  }

  const rubric = grade(criteria, own.rubric ?? null, metrics);
  const isUnchecked = metrics.size === 0 && !rubric && !expectedOutput;
  if (isUnchecked) note("No assertion is left to check, so the case is disabled until you give it a metric.");
  return {
    ...checks,
    metrics: [...metrics.values()],
    ...(rubric && { rubric }),
    ...(isUnchecked && { enabled: false }),
    unused,
  };
}

/** Joins the first choice that can be joined with what the case has, or else adds the best under a label. */
function select(choices: MetricChoice[], metrics: Metrics): boolean {
  for (const choice of choices) {
    const earlier = metrics.get(choice.name);
    const selection = earlier ? combined(earlier, choice) : choice;
    if (!selection) continue;
    metrics.set(choice.name, selection);
    return true;
  }
  if (choices[0]) addLabelled(choices[0], "assertion", metrics);
  return choices.length > 0;
}

/** A lone criterion becomes the case's rubric, which is returned. Several get a GEval each, with its own threshold. */
function grade(criteria: Criterion[], own: string | null, metrics: Metrics): string | null {
  const [first] = criteria;
  if (first && criteria.length === 1 && !own) {
    metrics.set("GEval", { ...defaultChoice("GEval"), threshold: first.threshold });
    return first.rubric;
  }
  if (own && !metrics.has("GEval")) metrics.set("GEval", defaultChoice("GEval"));
  for (const { rubric, threshold, label } of criteria) {
    const choice = { ...defaultChoice("GEval"), threshold, label };
    if (rubric === null) metrics.set("GEval", metrics.get("GEval") ?? defaultChoice("GEval"));
    else addLabelled({ ...choice, options: { rubric } }, "rubric", metrics);
  }
  return own;
}

function addLabelled(choice: MetricChoice, noun: string, metrics: Metrics): void {
  const wanted = choice.label?.trim().slice(0, LIMITS.labelLength - 5);
  for (let number = 1; ; number++) {
    const labelled = { ...choice, label: wanted && number === 1 ? wanted : `${wanted || noun} ${number}` };
    if (metrics.has(choiceKey(labelled))) continue;
    metrics.set(choiceKey(labelled), labelled);
    return;
  }
}

function referenceOf(assertions: Assertion[]): string | null {
  const usable = assertions.filter(({ obstacle, negated, value }) => !obstacle && !negated && value !== null);
  const [reference] = REFERENCE_TYPES.flatMap((wanted) => usable.filter(({ type }) => type === wanted));
  if (!reference) return null;
  return asText(reference.type === "similar" ? (listOr(reference.value)[0] ?? "") : reference.value);
}
