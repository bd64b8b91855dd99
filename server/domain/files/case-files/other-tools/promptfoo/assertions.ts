import { isJsonObject, type Json, type JsonObject } from "../../../../../platform/core/json.ts";
import { asText } from "../../../../../platform/core/json-path.ts";
import { LIMITS } from "../../../../../platform/core/limits.ts";
import { asCommaList, asNumber, BadValue } from "../../fields/values.ts";

/** One of promptfoo's assertions. */
export interface Assertion {
  type: string;
  negated: boolean;
  value: Json;
  threshold: number | null;
  /** Why it cannot become a metric, where that is clear whatever its type. */
  obstacle: string | null;
  /** As the file has it. */
  source: Json;
}

const CODE_TYPES = new Set(["javascript", "fn", "eval", "python", "ruby", "webhook"]);

/** The types that a cell can start with. Any other cell is the text that the answer must equal. */
const CELL_TYPES = new RegExp(
  `^(?:${[...CODE_TYPES].join("|")}|equals|i?contains(?:-[a-z]+)?|regex|starts-with|is-[a-z-]+|grade|llm-rubric|g-eval|` +
    "factuality|similar|answer-relevance|context-[a-z]+|model-graded-[a-z]+|latency|cost|" +
    "levenshtein|rouge-n|bleu|gleu|meteor|perplexity(?:-score)?|classifier|moderation|guardrails|finish-reason|" +
    "word-count|search-rubric|conversation-relevance|select-best|max-score|tool-call-f1|trace-[a-z-]+)$",
);

const MAX_PLACEHOLDERS = 20;

/** Reads an `assert` list or an `__expected` cell, with each `{{name}}` replaced by that variable. */
export function readAssertions(value: Json, variables: JsonObject): Assertion[] {
  const sources = [value].flat();
  if (sources.length > LIMITS.listLength) throw new BadValue(`Has more than ${LIMITS.listLength} assertions.`);
  return sources.map((source) => {
    const fields = isJsonObject(source) ? source : fromCell(asText(source).trim());
    const [, not, type = ""] =
      /^(not-)?(.*)$/s.exec(
        asText(fields.type ?? "")
          .trim()
          .toLowerCase(),
      ) ?? [];
    const given = fields.value ?? null;
    const filled = Array.isArray(given) ? given.map((item) => fill(item, variables)) : fill(given, variables);
    const threshold = asNumber(fields.threshold ?? null);
    if (threshold !== null && typeof threshold !== "number") throw new BadValue("A threshold must be a number.");
    return {
      type,
      negated: Boolean(not),
      value: filled,
      threshold,
      obstacle: obstacleOf(type, filled, fields),
      source,
    };
  });
}

/** `[not-]type[(threshold)][:value]` */
function fromCell(cell: string): JsonObject {
  const [, not = "", type = "", threshold = null, rest] =
    /^(not-)?([a-z\d-]+)(?:\(([\d.]+)\))?(?::(.*))?$/s.exec(cell) ?? [];
  if (!CELL_TYPES.test(type)) return { type: "equals", value: cell };
  const value = rest?.trim() || null;
  return { type: not + type, threshold, value: value && /-(any|all)$/.test(type) ? asCommaList(value) : value };
}

/** Whether text has the form of an assertion's cell, such as `contains: Paris`. */
export function looksLikeAssertion(text: string): boolean {
  return text.includes(":") && fromCell(text).value !== text;
}

function fill(value: Json, variables: JsonObject): Json {
  if (typeof value !== "string") return value;
  let placeholders = 0;
  return value.replace(/\{\{ *([\w-]+) *\}\}/g, (whole, name: string) => {
    const names = Object.keys(variables);
    const found = names.includes(name) ? name : names.find((each) => each.toLowerCase() === name.toLowerCase());
    const variable = found !== undefined && ++placeholders <= MAX_PLACEHOLDERS ? variables[found] : undefined;
    return variable === undefined || isFileReference(variable) ? whole : asText(variable);
  });
}

function obstacleOf(type: string, value: Json, fields: JsonObject): string | null {
  const texts = [value].flat().filter((item) => typeof item === "string");
  if (CODE_TYPES.has(type) || fields.transform || fields.contextTransform) return "it is code, which is never run";
  if (texts.some(isFileReference)) return "it names a file, which is never read";
  if (texts.some((text) => /\{\{|\{%/.test(text))) return "its template needs more than the case's own variables";
  return fields.weight === 0 ? "its weight of 0 means that it cannot fail" : null;
}

export function isFileReference(value: Json): boolean {
  return typeof value === "string" && /^\s*(file:\/\/|package:)/.test(value);
}
