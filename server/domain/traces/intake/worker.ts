/** The entry point of the thread that reads and redacts what apps send. */
import { gunzipSync } from "node:zlib";
import { v7 as uuid } from "uuid";
import { decodeMessage } from "../../../engine/otlp/protobuf.ts";
import { readRequest } from "../../../engine/otlp/read.ts";
import { mergeSpans } from "../../../engine/traces/merge.ts";
import { redactor, redactSpan, withinTime } from "../../../engine/traces/redact.ts";
import type { Span } from "../../../engine/traces/span.ts";
import { messageOf, Refusal } from "../../../platform/core/errors.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { parseExact } from "../../../platform/core/long-integers.ts";
import { serveTasks } from "../../../platform/core/task-threads.ts";
import { exportTooLarge, TRACE_TOO_LARGE } from "./limits.ts";
import { type Arrival, rowOf } from "./row.ts";

/** The body of an OTLP request. */
export interface Export {
  bytes: Uint8Array;
  format: "protobuf" | "JSON";
  isGzipped: boolean;
}

/** Spans that were not stored, and that it would not help to send again. */
export interface Rejection {
  spanCount: number;
  reason: string;
}

const REDACTION_MS = 2000;
const TOO_SLOW = `The redaction patterns took more than ${REDACTION_MS / 1000} s. Put a bound on their repetitions, as in \\w{1,64}.`;

const TASKS = {
  read(sent: Export, patterns: string[]): { arrivals: Arrival[]; rejections: Rejection[] } {
    const read = readRequest(decoded(sent));
    const rejections = read.rejections.map((reason) => ({ spanCount: 1, reason }));
    const redact = redactor(patterns);
    const redacted = (spans: Span[]) =>
      patterns.length === 0 ? spans : withinTime(REDACTION_MS, () => spans.map((span) => redactSpan(span, redact)));

    const arrivals = [...read.traces].flatMap(([traceId, arrived]): Arrival[] => {
      const spanCount = arrived.length;
      const spans = spanCount > LIMITS.spansPerTrace ? arrived : redacted(mergeSpans([], arrived));
      const row = spans && rowOf(uuid(), traceId, spans);
      if (row) return [{ traceId, spanCount, row }];
      rejections.push({ spanCount, reason: spans ? TRACE_TOO_LARGE : TOO_SLOW });
      return [];
    });
    return { arrivals, rejections };
  },

  redact(text: string, patterns: string[]): string {
    const redacted = withinTime(REDACTION_MS, () => redactor(patterns)(text));
    if (redacted === undefined) throw new Refusal("TOO_LARGE", TOO_SLOW);
    return redacted;
  },
};

export type Tasks = typeof TASKS;

function decoded({ bytes, format, isGzipped }: Export): unknown {
  try {
    const plain = isGzipped ? gunzipSync(bytes, { maxOutputLength: LIMITS.requestBytes }) : bytes;
    return format === "JSON"
      ? parseExact(new TextDecoder().decode(plain))
      : decodeMessage("ExportTraceServiceRequest", plain);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw exportTooLarge();
    throw new Refusal("BAD_REQUEST", `The body is not ${isGzipped ? "gzipped " : ""}${format}: ${messageOf(error)}`);
  }
}

serveTasks(TASKS);
