import { pause } from "../../platform/core/time-limit.ts";
import type { Slots } from "../../platform/outbound/slots.ts";
import { type AttemptContext, attempt, type ModelRequest } from "./attempt.ts";
import { type Failure, faultOf } from "./failure.ts";
import { noteSuccess } from "./retries.ts";
import type { ModelSettings } from "./types.ts";

/** One thing to ask of a model, over as many attempts as it takes. */
export interface Call<T> {
  /** The request to make now, given all that is known of the server. */
  nextRequest(): ModelRequest<T>;
  /** Whether the failure of the last request has shown another to try at once. */
  adaptsTo(failure: Failure): boolean;
}

/** Times are as `Date.now()` gives them. */
export interface WaitListeners {
  /** Told when a call has to wait for a rate limit. */
  onRateLimited?(model: ModelSettings, untilMs: number): void;
  /** Told when a call has to wait to try a failing server again. */
  onUnavailable?(model: ModelSettings, untilMs: number): void;
}

export interface CallContext extends AttemptContext {
  inSlot: Slots;
  listeners: WaitListeners;
  /** How long to wait after a failure, or null to give up. */
  delayAfter(failure: Failure, now: number): number | null;
}

type Step<T> = { value: T } | { waitMs: number };

/** Tries until the model answers or patience runs out. A call holds no slot while it waits to try again. */
export async function callModel<T>(call: Call<T>, context: CallContext): Promise<T> {
  const { model, limit, inSlot } = context;
  for (let attempts = 1; ; attempts++) {
    const step = await inSlot(model, limit, () => takeStep(call, context, attempts));
    if ("value" in step) return step.value;
    if (step.waitMs > 0) await pause(step.waitMs, limit);
  }
}

/** Runs within the slot, so that what a failure teaches is known before the next in line starts. */
async function takeStep<T>(call: Call<T>, context: CallContext, attempts: number): Promise<Step<T>> {
  const { model, server, limit, listeners } = context;
  while (server.pausedUntil > Date.now()) {
    listeners.onRateLimited?.(model, server.pausedUntil);
    await pause(server.pausedUntil - Date.now(), limit);
  }
  const outcome = await attempt(call.nextRequest(), context);
  if (outcome.failure) {
    return { waitMs: call.adaptsTo(outcome.failure) ? 0 : backOff(outcome.failure, context, attempts) };
  }
  noteSuccess(server.health, Date.now());
  return outcome;
}

/** How long this call waits, or a `Fault` if it gives up. A rate limit holds back every other call to the model too. */
function backOff(failure: Failure, { model, server, listeners, delayAfter }: CallContext, attempts: number): number {
  const delayMs = delayAfter(failure, Date.now());
  if (delayMs === null) throw faultOf(failure, model, server.credentials, attempts);
  if (failure.code === "MODEL_RATE_LIMITED" || failure.retryAfterMs !== undefined) {
    server.pausedUntil = Math.max(server.pausedUntil, Date.now() + Math.ceil(failure.retryAfterMs ?? delayMs));
    listeners.onRateLimited?.(model, server.pausedUntil);
  } else {
    listeners.onUnavailable?.(model, Date.now() + delayMs);
  }
  return delayMs;
}
