import { conversationOf } from "../../../engine/traces/conversation.ts";
import { unreadable } from "../../../engine/traces/facts.ts";
import type { Span } from "../../../engine/traces/span.ts";
import { storableJson } from "../../../platform/core/json.ts";
import { LIMITS } from "../../../platform/core/limits.ts";

/** What one request brought of one trace. */
export interface Arrival {
  traceId: string;
  spanCount: number;
  /** The JSON of its row. */
  row: string;
}

/** The JSON of a trace's row, named as the table's columns. Null if it is past the limits. `spans` are merged ones. */
export function rowOf(id: string, traceId: string, spans: Span[]): string | null {
  if (spans.length > LIMITS.spansPerTrace) return null;
  const { input, output, error } = conversationOf(spans);
  const speaker = spans.find(({ kind }) => kind === "MODEL") ?? spans.find(({ input }) => input?.length);
  const hasEnded = output !== null || error !== null || spans.some(({ parentId }) => !parentId);
  const row = storableJson({
    id,
    trace_id: traceId,
    spans,
    is_conversation: speaker !== undefined,
    is_finished: hasEnded && input !== null && !unreadable(spans),
    service: speaker?.service ?? "",
    // The outermost span's, since a framework makes up ids of its own.
    thread_id: spans.find(({ threadId }) => threadId)?.threadId,
    user_id: spans.find(({ userId }) => userId)?.userId,
    input,
    output,
    error,
    started_at: new Date(spans[0]?.startMs ?? 0),
  });
  return row.length > LIMITS.conversationLength ? null : row;
}
