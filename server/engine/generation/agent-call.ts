import { z } from "zod";
import { FAULT_CODES, type FaultCode } from "../../platform/core/fault.ts";
import { json, jsonObject } from "../../platform/core/input.ts";
import { WARNING_CODES, type WarningCode } from "../../platform/core/warning.ts";
import type { Prompt } from "./types.ts";

/** One question for an agent that a runner serves. It is data for the agent, and says nothing of what to execute. */
export interface AgentCall {
  prompt: Prompt;
  /** The case run's id. */
  threadId: string;
  /** As in a `Frame`. */
  place: number[];
  /** What is left of the case's time. It starts once the agent is loaded. */
  timeoutMs: number;
  statusIsResult: boolean;
  takesAnyBody: boolean;
  unscoredStatus: number | null;
}

const count = z.int().min(0).max(Number.MAX_SAFE_INTEGER);
const DAY_MS = 86_400_000;

/** What a runner says became of a call. It comes from outside, like any other input. */
export const callOutcomeInput = z
  .object({
    output: z.string().nullable(),
    fault: z.object({ code: z.enum(Object.keys(FAULT_CODES) as FaultCode[]), message: z.string() }).nullable(),
    transcript: z.array(
      z.object({
        kind: z.enum(["USER_MESSAGE", "MESSAGE", "REASONING", "TOOL_CALL", "TOOL_RESULT", "DELEGATION"]),
        subject: z.string().nullable(),
        content: z.string(),
        isError: z.boolean().optional(),
        mock: count.optional(),
      }),
    ),
    toolCalls: z.array(z.object({ name: z.string(), arguments: json, executed: z.boolean().optional() })).nullable(),
    tools: z
      .array(z.object({ name: z.string(), description: z.string().nullable(), parameters: jsonObject.nullable() }))
      .nullable(),
    retrievedContext: z.array(z.string()).nullable(),
    statusCode: z.int().min(100).max(999).nullable(),
    traceId: z.string().max(32).nullable(),
    usage: z.object({
      calls: count.max(100_000),
      inputTokens: count,
      outputTokens: count,
      cost: z.number().min(0).nullable(),
    }),
    /** Whether a guarded agent answered without any call to a model that the guard saw. */
    unseen: z.boolean(),
    warnings: z
      .array(z.object({ code: z.enum(Object.keys(WARNING_CODES) as WarningCode[]), message: z.string() }))
      .default([]),
    log: z.string(),
    latencyMs: z
      .number()
      .min(0)
      .max(7 * DAY_MS),
  })
  .refine(({ output, fault }) => (output === null) !== (fault === null), "Give either an output or a fault.");

export type CallOutcome = z.output<typeof callOutcomeInput>;

/** What an outcome holds where it knows nothing. It still needs an output or a fault. */
export const NOTHING_KNOWN: CallOutcome = {
  output: null,
  fault: null,
  transcript: [],
  toolCalls: null,
  tools: null,
  retrievedContext: null,
  statusCode: null,
  traceId: null,
  usage: { calls: 0, inputTokens: 0, outputTokens: 0, cost: null },
  unseen: false,
  warnings: [],
  log: "",
  latencyMs: 0,
};

export function faultOutcome(code: FaultCode, message: string): CallOutcome {
  return { ...NOTHING_KNOWN, fault: { code, message } };
}
