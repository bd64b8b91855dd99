import { z } from "zod";
import { parse, withDefault } from "../../platform/core/input.ts";
import { type Caller, requireScope } from "../workspaces/caller.ts";
import { getWorkspace } from "../workspaces/workspaces.ts";
import { inThread } from "./intake/in-thread.ts";
import { OTEL_TRACE_ID } from "./traces.ts";

export const feedbackInput = z.strictObject({
  traceId: z
    .string()
    .regex(OTEL_TRACE_ID, "Must be the 32 hexadecimal digits of an OpenTelemetry trace id.")
    .describe("The id that OpenTelemetry gave the trace."),
  thumbs: withDefault(z.enum(["UP", "DOWN"]).nullable(), null).describe("Null takes earlier thumbs back."),
  comment: z.string().trim().max(4000).nullish().describe("What the user wrote."),
});

/** A user's latest thumbs replace the earlier ones. They may well arrive before the trace, which an exporter holds back. */
export async function rateTrace(caller: Caller, input: unknown): Promise<void> {
  requireScope(caller, "trace:send");
  const { db, app, workspaceId } = caller;
  const given = parse(feedbackInput, input);
  const traceId = given.traceId.toLowerCase();
  const { redactionPatterns } = await getWorkspace(caller);
  const comment = given.comment ? await inThread("redact", given.comment, redactionPatterns) : null;
  const feedback = { thumbs: given.thumbs, comment };
  const awaited = { workspaceId, traceId, spans: [], startedAt: app.now(), receivedAt: app.now() };
  await db.trace.createMany({ data: awaited, skipDuplicates: true });
  await db.trace.updateMany({ where: { workspaceId, traceId, isDeleted: false }, data: feedback });
}
