import { readRequest } from "../../../../engine/otlp/read.ts";
import { conversationOf, type TracedConversation } from "../../../../engine/traces/conversation.ts";
import { unreadable } from "../../../../engine/traces/facts.ts";
import { mergeSpans } from "../../../../engine/traces/merge.ts";
import { redactor, redactSpan } from "../../../../engine/traces/redact.ts";
import type { Span } from "../../../../engine/traces/span.ts";
import { wholeConversation } from "../../../../engine/traces/thread.ts";
import { messageOf } from "../../../../platform/core/errors.ts";
import { isJsonObject, type Json, storableJson } from "../../../../platform/core/json.ts";
import { EARLIER_TRACES, namesOfTraceCase } from "../../../catalog/replay/of-trace.ts";
import { replayOf } from "../../../catalog/replay/replay.ts";
import { columnsOf } from "../formats/objects.ts";
import { invalidFile } from "../formats/problems.ts";
import type { FileRecord, RecordList, Records } from "../formats/types.ts";
import { type AnswerQuality, TAKEN_FOR_BAD } from "./chat-logs.ts";

interface Traced extends TracedConversation {
  traceId: string;
}

export function requestInExport(document: Json): RecordList | undefined {
  return isJsonObject(document) && "resourceSpans" in document ? { items: [document], siblings: {} } : undefined;
}

/** One request in OTLP's JSON, or one on each line, as the OpenTelemetry Collector's file exporter writes them. */
export function isOtlp({ unit, columns }: Records): boolean {
  return unit !== "row" && columns.includes("resourceSpans");
}

/** A case for each thread, which ends with the thread's last answer. A trace with no thread is one by itself. */
export function otlpRecords(file: Records, answers: AnswerQuality | undefined, redactionPatterns: string[]): Records {
  const { traces, rejections } = readAll(file);
  const threads = new Map<string, Traced[]>();
  const leftOut = new Set(rejections);
  const redact = redactor(redactionPatterns);
  const merged = [...traces].map(([traceId, spans]) => ({
    traceId,
    spans: mergeSpans([], spans).map((span) => redactSpan(span, redact)),
  }));
  for (const { traceId, spans } of merged.sort((a, b) => startOf(a.spans) - startOf(b.spans))) {
    const conversation = conversationOf(spans);
    const problem = unreadable(spans)?.message;
    if (problem) leftOut.add(problem);
    if (problem || conversation.input === null) continue;
    const { service, threadId = traceId } = spans.find(({ threadId }) => threadId) ?? {};
    const thread = JSON.stringify([service, threadId]);
    threads.set(thread, [...(threads.get(thread) ?? []).slice(-EARLIER_TRACES), { ...conversation, traceId }]);
  }
  if (threads.size === 0)
    throw invalidFile(["No trace in the file holds a user's message.", ...leftOut].slice(0, 4).join(" "));

  const records = [...threads.values()].flatMap((thread, index) => recordOf(thread, index + 1, answers));
  const notes = [
    ...(answers ? [] : [TAKEN_FOR_BAD]),
    ...[...leftOut].slice(0, 10).map((why) => `Some traces are left out. ${why}`),
  ];
  return { unit: "item", columns: columnsOf(records), records, siblings: {}, notes };
}

function readAll({ records }: Records): ReturnType<typeof readRequest> {
  try {
    return readRequest({ resourceSpans: records.flatMap(({ values }) => values.resourceSpans ?? []) });
  } catch (error) {
    throw invalidFile(messageOf(error));
  }
}

function startOf([first]: Span[]): number {
  return first?.startMs ?? 0;
}

function recordOf(thread: Traced[], row: number, answers: AnswerQuality | undefined): FileRecord[] {
  const last = thread.at(-1);
  const earlier = thread.slice(0, -1).filter(({ output }) => output !== null);
  const replay = last && replayOf(wholeConversation(last, earlier), { isGood: answers === "GOOD" });
  if (!replay) return [];
  const fields = { ...replay, ...namesOfTraceCase(last.traceId, last.input ?? "", replay) };
  return [{ row, values: JSON.parse(storableJson(fields)) }];
}
