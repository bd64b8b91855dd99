import type pg from "pg";
import type { Logger } from "pino";
import { v7 as uuid } from "uuid";
import type { SharedLimits } from "../../engine/providers/types.ts";
import { batched } from "../../platform/core/batch.ts";
import { repeat } from "../../platform/core/repeat.ts";
import type { Running } from "../../platform/core/running.ts";
import { Wakeup } from "../../platform/core/wakeup.ts";
import type { Events } from "../../platform/db/events.ts";
import { retrying } from "../../platform/db/retry.ts";
import { askForTurns, endTurns, renewTurns, type Turn } from "./turn-table.ts";

export interface TurnRequest {
  modelId: string;
  tokens: number;
  signal: AbortSignal;
  /** The model's limits, which may change while the call waits. */
  limits(): Promise<SharedLimits | null>;
  onRateLimited(untilMs: number): void;
}

/** Frees a turn, given the tokens that it used, or null if no request was made. */
export type EndTurn = (tokens: number | null) => void;

export interface Turns extends Running {
  /** Waits until the model's shared limits have room for one more attempt. First come, first served, in all processes. */
  take(request: TurnRequest): Promise<EndTurn>;
}

interface Waiter extends Turn, TurnRequest {
  start(): void;
  fail(error: unknown): void;
}

interface Line {
  waiters: Set<Waiter>;
  wakeup: Wakeup;
}

/** No event tells that a minute has passed, or that a dead worker's turns have lapsed. */
const RECHECK_MS = 500;
const RENEW_MS = 1000;
const ENDS_PER_WRITE = 500;
const NO_LIMITS: SharedLimits = { maxInFlight: null, requestsPerMinute: null, tokensPerMinute: null };

export function startTurns(
  { pool, events, log, now }: { pool: pg.Pool; events: Events; log: Logger; now(): Date },
  keepsRetrying: () => boolean,
): Turns {
  const lines = new Map<string, Line>();
  const inFlight = new Set<string>();
  const report = (err: unknown) => log.debug({ err }, "Could not update the turns at a model");
  const writeEnd = batched<Parameters<typeof endTurns>[1][number], void>(async (turns) => {
    await retrying(() => endTurns(pool, turns), keepsRetrying).catch(report);
    return [];
  }, ENDS_PER_WRITE);
  let lastEnd = Promise.resolve();
  let isTidy = true;

  function end(id: string, tokens: number | null): void {
    inFlight.delete(id);
    lastEnd = writeEnd({ id, tokens });
  }

  async function askOnce(modelId: string, { waiters }: Line): Promise<void> {
    const asking = [...waiters];
    const limits = (await asking.at(-1)?.limits()) ?? NO_LIMITS;
    const round = await retrying(() => askForTurns(pool, modelId, asking, limits, now()), keepsRetrying);
    const started = new Set(round.started);
    isTidy = false;
    for (const waiter of asking) {
      if (!waiters.has(waiter)) end(waiter.id, null);
      else if (started.has(waiter.id)) waiter.start();
      else if (round.isRateLimited) waiter.onRateLimited(Date.now() + RECHECK_MS);
    }
  }

  async function serve(modelId: string, line: Line): Promise<void> {
    const wake = () => line.wakeup.notify();
    const stopListening = events.on(`turns:${modelId}`, wake);
    const recheck = setInterval(wake, RECHECK_MS);
    while (line.waiters.size > 0) {
      await askOnce(modelId, line).catch((error) => {
        for (const waiter of line.waiters) waiter.fail(error);
      });
      if (line.waiters.size > 0) await line.wakeup.wait();
    }
    lines.delete(modelId);
    clearInterval(recheck);
    stopListening();
  }

  function take(request: TurnRequest): Promise<EndTurn> {
    const { modelId, signal } = request;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const id = uuid();
      const present = lines.get(modelId);
      const line = present ?? { waiters: new Set(), wakeup: new Wakeup() };
      const abort = () => waiter.fail(signal.reason);
      const leave = () => {
        line.waiters.delete(waiter);
        signal.removeEventListener("abort", abort);
      };
      const waiter: Waiter = {
        ...request,
        id,
        start() {
          leave();
          inFlight.add(id);
          resolve((tokens) => end(id, tokens));
        },
        fail(error) {
          leave();
          end(id, null);
          reject(error);
        },
      };
      signal.addEventListener("abort", abort);
      line.waiters.add(waiter);
      lines.set(modelId, line);
      if (present) line.wakeup.notify();
      else void serve(modelId, line);
    });
  }

  async function renew(): Promise<void> {
    if (isTidy && inFlight.size === 0) return;
    isTidy = true;
    await renewTurns(pool, [...inFlight], now());
  }

  const renewing = repeat(RENEW_MS, renew, report);
  return {
    take,
    async stop() {
      await Promise.all([renewing.stop(), lastEnd]);
    },
  };
}
