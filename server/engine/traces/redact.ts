import { createHash } from "node:crypto";
import { createContext, Script } from "node:vm";
import { isJsonObject, type Json } from "../../platform/core/json.ts";
import { asText } from "../../platform/core/json-path.ts";
import { stringifyExact } from "../../platform/core/long-integers.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import type { Span, SpanCall, SpanMessage } from "./span.ts";

export const REDACTED = "[redacted]";

export type Redact = (text: string) => string;

/** Throws a `SyntaxError` for a pattern that is not a regular expression. */
export function compilePattern(pattern: string): RegExp {
  return new RegExp(pattern, "giu");
}

export function redactor(patterns: string[]): Redact {
  const expressions = patterns.map(compilePattern);
  const replace = (found: string) => found && REDACTED;

  function redact(text: string): string {
    // JSON can spell a name as "Jos\u00e9", which no pattern for that name would find.
    const value = /^\s*[[{"]/.test(text) ? parseJson(text) : undefined;
    const redacted = value === undefined ? value : redactValues(value);
    const plain = redacted === value ? text : stringifyExact(redacted);
    return expressions.reduce((rest, expression) => rest.replace(expression, replace), plain);
  }

  /** Gives back the very same value if there is nothing in it to redact. */
  function redactValues(value: Json): Json {
    if (typeof value === "string" || typeof value === "number") {
      const redacted = redact(asText(value));
      return redacted === asText(value) ? value : redacted;
    }
    if (!Array.isArray(value) && !isJsonObject(value)) return value;
    const before = Object.values(value);
    const after = before.map(redactValues);
    if (after.every((child, index) => child === before[index])) return value;
    return Array.isArray(value)
      ? after
      : Object.fromEntries(Object.keys(value).map((key, index) => [key, after[index] ?? null]));
  }

  return redact;
}

export function redactSpan(span: Span, redact: Redact): Span {
  const inCall = (call: SpanCall) => ({ ...call, arguments: redact(call.arguments) });
  const inMessage = (message: SpanMessage) => ({
    ...message,
    content: redact(message.content),
    toolCalls: message.toolCalls?.map(inCall),
  });
  const inId = (id: string) => (redact(id) === id ? id : hiddenId(id));
  const { input, output, tools, call, result, passages, error, threadId, userId } = span;
  return {
    ...span,
    input: input?.map(inMessage),
    output: output?.map(inMessage),
    tools: tools?.map(redact),
    call: call && inCall(call),
    result: result && redact(result),
    passages: passages?.map(redact),
    error: error && redact(error),
    threadId: threadId && inId(threadId),
    userId: userId && inId(userId),
  };
}

/** Stands for a thread's or user's id that a pattern matches, so that their traces can still be found and deleted. */
export function hiddenId(id: string): string {
  return `sha256:${createHash("sha256").update(id).digest("hex").slice(0, 32)}`;
}

const CALL = new Script("work()");
const callee = createContext();

/** Undefined if `work` took too long, as a pattern can for ever. Nothing but a script's timeout can interrupt one. */
export function withinTime<T>(timeoutMs: number, work: () => T): T | undefined {
  callee.work = work;
  try {
    return CALL.runInContext(callee, { timeout: timeoutMs });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  }
}
