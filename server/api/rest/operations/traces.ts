import { z } from "zod";
import { feedbackInput, rateTrace } from "../../../domain/traces/feedback.ts";
import { deleteTraces } from "../../../domain/traces/traces.ts";
import { conceptFields, upperCase } from "../conventions/field-names.ts";
import { operation, type Performable } from "../conventions/operation.ts";

/** What an app in production calls, beside its exporter. */
export const TRACE_OPERATIONS: Performable[] = [
  operation({
    name: "rate_trace",
    method: "POST",
    path: "/api/v1/feedback",
    status: 204,
    summary: "Record a user's thumbs",
    description: "The trace need not have arrived yet. Later thumbs replace earlier ones.",
    scopes: ["trace:send"],
    effect: "overwrites",
    isTool: false,
    body: {
      trace_id: feedbackInput.shape.traceId,
      thumbs: z.enum(["up", "down"]).nullable().describe("Null takes earlier thumbs back."),
      comment: feedbackInput.shape.comment,
    },
    output: z.object({}),
    async handle({ caller, input }) {
      await rateTrace(caller, { ...conceptFields(input), thumbs: input.thumbs && upperCase(input.thumbs) });
      return {};
    },
  }),
  operation({
    name: "delete_traces",
    method: "DELETE",
    path: "/api/v1/traces",
    status: 200,
    summary: "Delete a thread's or a user's traces",
    description: "Their thumbs, scores and reviews go with them. Cases that were made of them stay.",
    scopes: ["trace:write"],
    effect: "deletes",
    isTool: false,
    query: {
      thread_id: z.string().optional().describe("The app's id of a thread."),
      user_id: z.string().optional().describe("The app's id of a user."),
    },
    output: z.object({ deleted: z.int().describe("How many traces.") }),
    handle: async ({ caller, input }) => ({ deleted: await deleteTraces(caller, conceptFields(input)) }),
  }),
];
