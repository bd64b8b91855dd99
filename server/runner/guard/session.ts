import type { Prompt } from "../../engine/generation/types.ts";
import type { ChatMessage } from "../../engine/providers/formats/types.ts";
import type { FaultInfo } from "../../platform/core/fault.ts";
import type { Withheld } from "./history.ts";
import { type CaseRecord, newRecord } from "./record.ts";
import type { Traffic } from "./types.ts";

/** All that the guard knows of the case in hand. The agent's requests share it, and may overlap. */
export interface Session {
  prompt: Prompt;
  record: CaseRecord;
  withheld: Withheld[];
  /** The turns withheld so far for each request that failed part-way. Its retry goes on from there. */
  unfinished: Map<string, ChatMessage[]>;
  /** The provider's failures, by question. Each stands until the same question is answered. */
  unanswered: Map<string, FaultInfo>;
  /** A fault that any later reply makes good, such as a reply that was cut off or a prompt that was too long. */
  untilNextReply: FaultInfo | null;
  /** Aborted, with a `Fault`, when the guard stops the case. */
  stopping: AbortController;
  /** One for each request in flight. */
  requests: Set<AbortController>;
}

export function newSession(prompt: Prompt): Session {
  return {
    prompt,
    record: newRecord(),
    withheld: [],
    unfinished: new Map(),
    unanswered: new Map(),
    untilNextReply: null,
    stopping: new AbortController(),
    requests: new Set(),
  };
}

/** The first reason stands. */
export function stop(session: Session, fault: FaultInfo): void {
  session.stopping.abort(fault);
  abortRequests(session);
}

export function abortRequests({ requests }: Session): void {
  for (const request of requests) request.abort();
}

/** An agent may catch an error and answer all the same, but that answer says nothing of how it does with a model. */
export function trafficOf({ record, stopping, unanswered, untilNextReply }: Session): Traffic {
  const { running: _running, size: _size, ...seen } = record;
  const fault: FaultInfo | null = stopping.signal.reason ?? [...unanswered.values()].at(-1) ?? untilNextReply;
  return { ...seen, fault: fault && { code: fault.code, message: fault.message } };
}
