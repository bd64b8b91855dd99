import type { ModelRequest } from "./model-server.ts";

interface ReplySchema {
  properties: Record<string, { properties?: { verdict?: { enum: string[] } } }>;
}

/** The worst verdict of each built-in metric. The best is always the first in its schema. */
const WORST = ["contradicted", "severe", "irrelevant", "not_useful", "unsupported", "missing", "complied", "no_call"];

const MARK = /tags ending in -(\w+)\./;

/** The metric that a request asks a verdict for. Undefined when it has no reply schema. */
export function judgedMetric(request: ModelRequest): string | undefined {
  return request.body.response_format?.json_schema?.name;
}

export function isJudgeRequest(request: ModelRequest): boolean {
  return MARK.test(request.body.messages[0]?.content ?? "");
}

/** A valid GEval reply. `score` is from 0 to 10. */
export function ratingReply(score: number, reason = `Scripted rating of ${score}.`): string {
  return JSON.stringify({ reason, score });
}

/** A valid reply with the verdict that `choose` picks for each item. */
export function verdictsReply(request: ModelRequest, choose: (labels: string[], index: number) => string): string {
  const entries = Object.entries(schemaOf(request).properties).map(([key, item], index) => {
    const verdict = choose(item.properties?.verdict?.enum ?? [], index);
    return [key, { reason: `Scripted as ${verdict}.`, verdict }];
  });
  return JSON.stringify(Object.fromEntries(entries));
}

/** The reply that makes any built-in metric score 1. */
export function goodReply(request: ModelRequest): string {
  return asksForRating(request) ? ratingReply(10) : verdictsReply(request, (labels) => labels[0] ?? "");
}

/** The reply that makes any built-in metric score 0. */
export function badReply(request: ModelRequest): string {
  if (asksForRating(request)) return ratingReply(0);
  return verdictsReply(request, (labels) => WORST.find((label) => labels.includes(label)) ?? labels.at(-1) ?? "");
}

/** The texts that a judge's request holds under one name, such as "answer", "prompt" or "item". */
export function materialOf(request: ModelRequest, name: string): string[] {
  const [system, user] = request.body.messages;
  const mark = MARK.exec(system?.content ?? "")?.[1];
  const block = new RegExp(`<${name}-${mark}[^>]*>\\n([\\s\\S]*?)\\n</${name}-${mark}>`, "g");
  return [...(user?.content ?? "").matchAll(block)].map((match) => match[1] ?? "");
}

function asksForRating(request: ModelRequest): boolean {
  return "score" in schemaOf(request).properties;
}

function schemaOf(request: ModelRequest): ReplySchema {
  const schema = request.body.response_format?.json_schema?.schema;
  if (!schema) throw new Error("This is not a judge's request: it has no reply schema.");
  return schema as unknown as ReplySchema;
}
