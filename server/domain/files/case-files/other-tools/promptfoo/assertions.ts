import { isJsonObject, type Json, type JsonObject } from "../../../../../platform/core/json.ts";
import { asText } from "../../../../../platform/core/json-path.ts";
import { LIMITS } from "../../../../../platform/core/limits.ts";
import { asCommaList, asNumber, BadValue } from "../../fields/values.ts";
import { listOr, objectOr } from "./config.ts";
import { isFileReference } from "./references.ts";
import type { Render } from "./template/render.ts";

/** One of promptfoo's assertions. */
export interface Assertion {
  type: string;
  negated: boolean;
  value: Json;
  threshold: number | null;
  /** What its author calls it. */
  label: string | null;
  /** The model that it is graded with, where that is one of embeddings. */
  embedder: string | null;
  /** Whether its set would have passed without it. */
  wasOptional: boolean;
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
    "word-count|search-rubric|conversation-relevance|select-best|max-score|tool-call-f1|trace-[a-z-]+|agent-rubric)$",
);

const SIMILAR_IN_A_CELL = 0.8;

/** Reads an `assert` list or an `__expected` cell, with its templates filled in and its sets taken apart. */
export function readAssertions(value: Json, variables: JsonObject, render: Render, set: JsonObject = {}): Assertion[] {
  const sources = [value].flat();
  if (sources.length > LIMITS.listLength) throw new BadValue(`Has more than ${LIMITS.listLength} assertions.`);
  return sources.flatMap((source) => {
    const fields = isJsonObject(source) ? source : fromCell(asText(source).trim());
    const written = asText(fields.type ?? "").trim();
    const [, not, type = ""] = /^(not-)?(.*?)(?::cosine)?$/s.exec(written.toLowerCase()) ?? [];
    if (type === "assert-set") return readAssertions(listOr(fields.assert), variables, render, { ...set, ...fields });
    const threshold = asNumber(fields.threshold ?? null);
    if (threshold !== null && typeof threshold !== "number") throw new BadValue("A threshold must be a number.");
    const { filled, problem } = fill(fields.value ?? null, variables, render);
    return {
      type,
      negated: Boolean(not),
      value: typeof filled === "string" && /-(any|all)$|^tool-call-f1$/.test(type) ? asValues(filled) : filled,
      threshold,
      label: typeof fields.metric === "string" ? fields.metric : null,
      embedder: embedderOf(fields.provider),
      wasOptional: typeof set.threshold === "number" && set.threshold < 1,
      obstacle: obstacleOf(type, { ...set, ...fields, value: fields.value ?? null }) ?? problem,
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
  const least = threshold ?? (type === "similar" ? SIMILAR_IN_A_CELL : null);
  return { type: not + type, threshold: least, value: value && /-(any|all)$/.test(type) ? asValues(value) : value };
}

/** Values with commas between them. One that holds a comma is in double quotes. */
function asValues(text: string): string[] {
  if (!/(^|,)\s*"/.test(text) || /^\s*\[/.test(text)) return asCommaList(text);
  const values = [...text.matchAll(/"((?:[^"\\]|\\.|"")*)"|([^,\s][^,]*)/gs)];
  return values.map(([, quoted, bare = ""]) => quoted?.replace(/\\(["\\])|"(")/g, "$1$2") ?? bare.trim());
}

/** Whether text has the form of an assertion's cell, such as `contains: Paris`. */
export function looksLikeAssertion(text: string): boolean {
  return text.includes(":") && fromCell(text).value !== text;
}

/** promptfoo would check for an empty text in place of a variable that is missing, which any answer passes. */
function fill(value: Json, variables: JsonObject, render: Render): { filled: Json; problem: string | null } {
  function lacking(name: string): never {
    throw new BadValue(`needs the variable "${name.slice(0, 40)}"`);
  }
  const one = (item: Json) => (typeof item === "string" ? render(item, variables, lacking) : item);
  try {
    return { filled: Array.isArray(value) ? value.map(one) : one(value), problem: null };
  } catch (error) {
    if (!(error instanceof BadValue)) throw error;
    return { filled: value, problem: `its template ${error.message}` };
  }
}

function obstacleOf(type: string, { value, transform, contextTransform, weight }: JsonObject): string | null {
  if (CODE_TYPES.has(type)) return "it is code, which is never run";
  if (transform || contextTransform) return "it checks what a transform returns, and code is never run";
  if (listOr(value).some(isFileReference)) return "it names a file that was not read";
  return weight === 0 ? "its weight of 0 means that it cannot fail" : null;
}

/** The last part of an id such as `openai:embedding:text-embedding-3-small`. */
function embedderOf(provider: Json | undefined): string | null {
  const chosen = objectOr(provider).embedding ?? provider;
  return /:embeddings?:(.+)$/.exec(asText(objectOr(chosen).id ?? chosen ?? ""))?.[1] ?? null;
}
