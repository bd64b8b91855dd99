import type { MetricChoice } from "../../../../../engine/judging/types.ts";
import { isJsonObject, type JsonObject } from "../../../../../platform/core/json.ts";
import { asText } from "../../../../../platform/core/json-path.ts";
import { decoded } from "../../fields/values.ts";
import type { Assertion } from "./assertions.ts";

const JUDGED = new Map([
  ["answer-relevance", "AnswerRelevancy"],
  ["context-faithfulness", "Faithfulness"],
  ["context-recall", "ContextualRecall"],
  ["context-relevance", "ContextualRelevancy"],
]);

const VALID_CALLS = /^is-valid-(openai-)?(function|tools)-call$/;

/** The metrics that can each make an assertion's check, best first. */
export function metricsFor(assertion: Assertion, expectedOutput: string | null): MetricChoice[] {
  const { type, negated, value, threshold } = assertion;
  const metric = (name: string, options: JsonObject = {}): MetricChoice => ({
    name,
    label: null,
    threshold: null,
    options: negated ? { ...options, negate: true } : options,
  });
  const texts = [value ?? []].flat().map(asText).filter(Boolean);
  const [text] = texts;
  const [, insensitive, quantifier] = /^(i?)contains(?:-(any|all))?$/.exec(type) ?? [];

  if (insensitive !== undefined && text) {
    // Contains looks for all of its values, and with `negate` for any. Only the other way round needs `mode`.
    const mode: JsonObject =
      texts.length > 1 && quantifier && (quantifier === "any") !== negated ? { mode: quantifier } : {};
    const contains = metric("Contains", { value: texts, ...mode, ...(insensitive ? { ignoreCase: true } : {}) });
    if (quantifier === "all" && texts.length > 1) return [contains];
    return [
      contains,
      metric("Regex", { pattern: texts.map(literal).join("|"), ...(insensitive ? { flags: "i" } : {}) }),
    ];
  }
  if (type === "equals" && text && typeof value !== "object") {
    return [metric("ExactMatch", text === expectedOutput ? {} : { value: text })];
  }
  if (type === "equals" && value !== null && typeof value === "object" && !negated) {
    return [metric("JsonSchema", { schema: { const: value } })];
  }
  if (type === "regex" && text) return [metric("Regex", { pattern: text })];
  if (type === "starts-with" && text) return [metric("Regex", { pattern: `^${literal(text)}` })];
  if (type === "is-refusal") return [metric("Refusal")];
  if (negated) return [];
  if (type === "is-json") {
    const schema = decoded(value);
    if (schema === null) return [metric("JsonSchema")];
    return isJsonObject(schema) ? [metric("JsonSchema", { schema })] : [];
  }
  if (VALID_CALLS.test(type)) return [metric("ToolArguments", { requireCall: true })];
  if (type === "latency" && threshold !== null) return [metric("Latency", { maxMs: threshold })];
  if (type === "cost" && threshold !== null) return [metric("Cost", { max: threshold })];
  const judged = JUDGED.get(type);
  return judged ? [{ name: judged, label: null, threshold, options: {} }] : [];
}

/** One selection that checks exactly what two of the same metric do, if there is one. */
export function combined(a: MetricChoice, b: MetricChoice): MetricChoice | null {
  if (JSON.stringify(a) === JSON.stringify(b)) return a;
  const { value: first, pattern: firstPattern, ...settings } = a.options;
  const { value: second, pattern: secondPattern, ...others } = b.options;
  if (JSON.stringify(settings) !== JSON.stringify(others) || "mode" in settings) return null;
  if (first && second && (a.name === "Contains" || settings.negate)) {
    return { ...a, options: { value: [first, second].flat(), ...settings } };
  }
  // Joining patterns would renumber their groups.
  const patterns = [firstPattern, secondPattern];
  if (settings.negate && patterns.every((pattern) => typeof pattern === "string" && !/(?<!\\)\(/.test(pattern))) {
    return { ...a, options: { pattern: patterns.join("|"), ...settings } };
  }
  return null;
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
