import { getTrace, listServices, listTraces, spansOf, type TraceRow } from "../../../domain/traces/traces.ts";
import { conversationOf } from "../../../engine/traces/conversation.ts";
import { latencyOf, modelsOf, traceWarnings, usageOf } from "../../../engine/traces/facts.ts";
import { transcriptOf } from "../../../engine/traces/sample.ts";
import type { Span } from "../../../engine/traces/span.ts";
import { chunks } from "../../../platform/core/batch.ts";
import { inBatches } from "../batch.ts";
import { builder, type Context, type EnumType, enumType, type ObjectType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { TranscriptEntry } from "./answers.ts";
import { Usage } from "./shared.ts";
import { Warning } from "./warnings.ts";

export const Thumbs: EnumType<"UP" | "DOWN"> = enumType("Thumbs", "What an app's user thought of an answer.", {
  UP: "It was good.",
  DOWN: "It was bad.",
});

export const CheckStatus: EnumType<"PASSED" | "FAILED" | "ERRORED"> = enumType("CheckStatus", "A monitor's verdict.", {
  PASSED: "Every metric that applied passed.",
  FAILED: "A metric fell short, or the app ended in an error with no answer.",
  ERRORED: "No verdict could be had. It does not count in the pass rate.",
});

/** Any of them may be as large as a trace can be. */
const TRACES_IN_MEMORY = 25;

/** Reads a page's traces a few at a time, and keeps only what its fields take from them. */
const readSpans = inBatches(async ({ db }, fields: readonly { trace: TraceRow; read(spans: Span[]): unknown }[]) => {
  const values: unknown[] = [];
  for (const traces of chunks([...new Set(fields.map(({ trace }) => trace))], TRACES_IN_MEMORY)) {
    const spans = await spansOf(db, traces);
    for (const [index, { trace, read }] of fields.entries()) {
      const own = spans[traces.indexOf(trace)];
      if (own) values[index] = read(own);
    }
  }
  return values;
});

function fromSpans<T>(read: (spans: Span[]) => T): (trace: TraceRow, args: object, context: Context) => Promise<T> {
  return (trace, _, context) => readSpans(context, { trace, read }) as Promise<T>;
}

export const Trace: ObjectType<TraceRow> = builder.objectRef<TraceRow>("Trace").implement({
  description: "One request to an app in production, read from its OpenTelemetry spans.",
  authScopes: { scope: "trace:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    traceId: t.exposeString("traceId", { description: "The id that OpenTelemetry gave it." }),
    service: t.exposeString("service", { description: "The `service.name` of the app." }),
    threadId: t.exposeString("threadId", { nullable: true, description: "The conversation that it is part of." }),
    userId: t.exposeString("userId", { nullable: true, description: "The app's user." }),
    input: t.exposeString("input", {
      nullable: true,
      description: "The user's message. Null if the app did not send it.",
    }),
    output: t.exposeString("output", {
      nullable: true,
      description: "The answer. Null if there is none, or none yet.",
    }),
    error: t.exposeString("error", { nullable: true, description: "The error that the request ended in." }),
    thumbs: t.expose("thumbs", { type: Thumbs, nullable: true, description: "What the user thought of the answer." }),
    comment: t.exposeString("comment", { nullable: true, description: "What the user wrote with the thumbs." }),
    startedAt: t.expose("startedAt", { type: "DateTime", description: "When it began, by the app's clock." }),
    receivedAt: t.expose("receivedAt", { type: "DateTime", description: "When its latest span arrived." }),
    transcript: t.field({
      type: [TranscriptEntry],
      description: "All that was said and done. The history has turn 0, and this request has turn 1.",
      resolve: fromSpans((spans) => transcriptOf(conversationOf(spans))),
    }),
    retrievedContext: t.stringList({
      nullable: true,
      description: "The passages that the app retrieved. Null if it traced no retrieval.",
      resolve: fromSpans((spans) => conversationOf(spans).retrievedContext),
    }),
    models: t.stringList({ description: "The models that the app called.", resolve: fromSpans(modelsOf) }),
    usage: t.field({ type: Usage, description: "What those calls consumed.", resolve: fromSpans(usageOf) }),
    latencyMs: t.float({
      description: "From its first span's start to its last one's end.",
      resolve: fromSpans(latencyOf),
    }),
    warnings: t.field({
      type: [Warning],
      description: "What the app's tracing left out, and how to put that right.",
      resolve: fromSpans(traceWarnings),
    }),
  }),
});

const TraceConnection = connectionType(Trace);

builder.queryFields((t) => ({
  trace: t.field({
    type: Trace,
    description: "One trace.",
    args: { id: t.arg.id({ required: true, description: "Its id, or the one that OpenTelemetry gave it." }) },
    resolve: (_, { id }, { caller }) => getTrace(caller, id),
  }),
  traces: t.field({
    type: TraceConnection,
    description: "The workspace's traces, newest first.",
    args: {
      ...t.arg.connectionArgs(),
      service: t.arg.string({ description: "Only this service's." }),
      threadId: t.arg.string({ description: "Only this thread's." }),
      userId: t.arg.string({ description: "Only this user's." }),
      thumbs: t.arg({ type: Thumbs, description: "Only those that their users rated so." }),
      monitorId: t.arg.id({ description: "Only those that this monitor scored." }),
      checked: t.arg({ type: CheckStatus, description: "Only those with this verdict from a monitor." }),
      search: t.arg.string({ description: "Only those whose input or output holds this text, in any case." }),
    },
    resolve: (_, args, { caller }) => pageOf(args, (page) => listTraces(caller, args, page)),
  }),
  traceServices: t.stringList({
    description: "The services that have traces.",
    resolve: (_, __, { caller }) => listServices(caller),
  }),
}));
