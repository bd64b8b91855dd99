import type { Failure } from "./failure.ts";

/** How long to keep trying. Delays double from the first to the longest, less up to a quarter at random. */
export interface RetrySchedule {
  firstDelayMs: number;
  longestDelayMs: number;
  /** For a server that answers 429. */
  rateLimitedMs: number;
  /** For a server that answers 5xx, drops connections, or has gone away after working. */
  unavailableMs: number;
  /** For a server that cannot be connected to and has not worked lately: most likely a wrong URL. */
  unreachableMs: number;
  /** For a server that cannot be connected to in the middle of a run: most likely it is restarting. */
  interruptedMs: number;
}

export const DEFAULT_RETRIES: RetrySchedule = {
  firstDelayMs: 250,
  longestDelayMs: 8000,
  rateLimitedMs: 300_000,
  unavailableMs: 90_000,
  unreachableMs: 3000,
  interruptedMs: 600_000,
};

/** Gives up at the first failure. A rejected parameter is still adapted to. */
export const NO_RETRIES: RetrySchedule = {
  ...DEFAULT_RETRIES,
  rateLimitedMs: 0,
  unavailableMs: 0,
  unreachableMs: 0,
  interruptedMs: 0,
};

/** The default schedule with every time multiplied by `factor`. A server's `Retry-After` is not scaled. */
export function scaledRetries(factor: number): RetrySchedule {
  const scaled = { ...DEFAULT_RETRIES };
  for (const key of Object.keys(scaled) as (keyof RetrySchedule)[]) scaled[key] *= factor;
  return scaled;
}

type Trouble = "rateLimitedMs" | "unavailableMs" | "unreachableMs" | "interruptedMs";

/** What all calls to one model know about its server. */
export interface Health {
  workedAt: number;
  /** Unbroken runs of failures. One is over once the model works, or nobody has seen it fail by `lapsesAt`. */
  outages: Map<Trouble, { since: number; lapsesAt: number }>;
}

const LATELY_MS = 600_000;

export function unknownHealth(): Health {
  return { workedAt: Number.NEGATIVE_INFINITY, outages: new Map() };
}

export function noteSuccess(health: Health, now: number): void {
  health.workedAt = now;
  health.outages.clear();
}

/**
 * Decides, for one call, how long to wait after each failure, or null to give up. Patience is spent by the model's
 * outage as well as by the call's own waits, so the cases queued behind a dead server do not each wait it out anew.
 * A call is `midRun` when the rest of its run would be lost along with it, rather than never have begun.
 */
export function retrier(
  schedule: RetrySchedule,
  health: Health,
  midRun = false,
): (failure: Failure, now: number) => number | null {
  const waited: Record<Trouble, number> = { rateLimitedMs: 0, unavailableMs: 0, unreachableMs: 0, interruptedMs: 0 };
  let retries = 0;

  return (failure, now) => {
    const trouble = troubleOf(failure, now - health.workedAt < LATELY_MS, midRun);
    if (!trouble) return null;
    const known = health.outages.get(trouble);
    const since = known && now < known.lapsesAt ? known.since : now;
    const leftMs = schedule[trouble] - Math.max(waited[trouble], now - since);
    const askedMs = failure.retryAfterMs ?? 0;
    const backoffMs = Math.min(schedule.firstDelayMs * 2 ** retries++, schedule.longestDelayMs);
    const delayMs = Math.max(askedMs, Math.min(backoffMs * (1 - Math.random() / 4), leftMs));
    const givesUp = leftMs <= 0 || askedMs > leftMs;

    const lapsesAt = now + (givesUp ? 0 : delayMs) + schedule.longestDelayMs;
    health.outages.set(trouble, { since, lapsesAt: Math.max(lapsesAt, known?.lapsesAt ?? 0) });
    waited[trouble] += delayMs;
    return givesUp ? null : delayMs;
  };
}

function troubleOf({ code, unreachable, isLasting }: Failure, workedLately: boolean, midRun: boolean): Trouble | null {
  if (code === "MODEL_RATE_LIMITED") return "rateLimitedMs";
  if (code !== "MODEL_UNAVAILABLE" || isLasting) return null;
  if (unreachable && midRun) return "interruptedMs";
  return unreachable && !workedLately ? "unreachableMs" : "unavailableMs";
}
