import { Refusal } from "../../platform/core/errors.ts";
import { LIMITS } from "../../platform/core/limits.ts";
import type { Span } from "../traces/span.ts";
import { type Attributes, textAt } from "./conventions/attributes.ts";
import { readContent, readIds } from "./conventions/index.ts";
import { type OtlpSpan, otlpRequest, otlpSpan } from "./request.ts";

export interface ReadRequest {
  /** The spans that are worth keeping, by the id of their trace. */
  traces: Map<string, Span[]>;
  /** For each span that cannot be read, why. */
  rejections: string[];
}

/** Where GenAI's messages are when they are not attributes of the span itself. */
const DETAILS_EVENT = "gen_ai.client.inference.operation.details";
const ERROR_CODES: unknown[] = [2, "STATUS_CODE_ERROR"];

export function readRequest(request: unknown): ReadRequest {
  const parsed = otlpRequest.safeParse(request);
  if (!parsed.success)
    throw new Refusal("BAD_REQUEST", `This is not an OTLP trace request. ${firstIssue(parsed.error)}`);

  const all = new Map<string, Span[]>();
  const rejections: string[] = [];
  for (const { resource, scopeSpans } of parsed.data.resourceSpans) {
    for (const given of scopeSpans.flatMap(({ spans }) => spans)) {
      const { data, error } = otlpSpan.safeParse(given);
      if (error) {
        rejections.push(`A span cannot be read. ${firstIssue(error)}`);
        continue;
      }
      const spans = all.get(data.traceId) ?? [];
      all.set(data.traceId, spans);
      spans.push(readSpan(data, resource?.attributes ?? new Map()));
    }
  }
  const kept = [...all].map(([traceId, spans]) => [traceId, worthKeeping(spans)] as const);
  return { traces: new Map(kept.filter(([, spans]) => spans.length > 0)), rejections };
}

function readSpan(span: OtlpSpan, resource: Attributes): Span {
  const details = span.events.find(({ name }) => name === DETAILS_EVENT)?.attributes;
  const attributes = details ? new Map([...details, ...span.attributes]) : span.attributes;
  const content = readContent(attributes, span.name);
  const { threadId, userId } = readIds(attributes);
  // OpenInference spends several attributes on each message, and an SDK keeps only 128 unless it is told otherwise.
  const lostMessages =
    content.convention === "OPENINFERENCE" && content.kind === "MODEL" && span.droppedAttributesCount > 0;
  return {
    ...content,
    ...(lostMessages && { isCut: true }),
    id: span.spanId,
    parentId: span.parentSpanId,
    startMs: span.startTimeUnixNano,
    endMs: span.endTimeUnixNano,
    service: asName(textAt(resource, "service.name") ?? "unknown_service"),
    threadId: threadId && asName(threadId),
    userId: userId && asName(userId),
    error: errorOf(span),
  };
}

/** As a name or an id is stored, and so as it has to be looked up. */
export function asName(text: string): string {
  return text.slice(0, LIMITS.nameLength).toWellFormed();
}

function errorOf({ status, events, attributes }: OtlpSpan): string | undefined {
  if (!status || !ERROR_CODES.includes(status.code)) return undefined;
  const thrown = events.find(({ name }) => name === "exception")?.attributes ?? attributes;
  const message = textAt(thrown, "exception.message") || status.message || textAt(attributes, "error.type");
  return message ?? "It failed, and did not say why.";
}

/** A span that tells nothing of a conversation is kept only to hold together those that do. */
function worthKeeping(spans: Span[]): Span[] {
  const tells = (span: Span) => span.convention || span.input || span.output || span.threadId || span.userId;
  if (!spans.some(tells)) return [];
  const parents = new Set(spans.map(({ parentId }) => parentId));
  return spans.filter((span) => tells(span) || parents.has(span.id) || !span.parentId);
}

function firstIssue({ issues: [issue] }: { issues: { path: PropertyKey[]; message: string }[] }): string {
  return [issue?.path.join("."), issue?.message].filter(Boolean).join(": ");
}
