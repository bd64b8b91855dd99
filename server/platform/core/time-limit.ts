import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Fault } from "./fault.ts";

export interface TimeLimitOptions {
  seconds: number;
  /** The message of the `TIMEOUT` fault. */
  message: string;
  /** An enclosing limit, whose clock stops and runs with this one's, or a signal that cancels the work. */
  within?: TimeLimit | AbortSignal;
}

/**
 * A budget of working time. Its clock stops while the work is only waiting its turn (for a model's slot, or out a
 * `Retry-After`), so a long queue times nobody out. Whoever makes one must `end` it.
 */
export class TimeLimit {
  readonly #controller = new AbortController();
  readonly #message: string;
  readonly #outer: TimeLimit | undefined;
  readonly #outerSignal: AbortSignal | undefined;
  readonly #budgetMs: number;
  #spentMs = 0;
  #runningSince: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #waiting = 0;
  #working = 0;
  #ended = false;
  #chargedAt = Number.NEGATIVE_INFINITY;

  constructor({ seconds, message, within }: TimeLimitOptions) {
    this.#budgetMs = seconds * 1000;
    this.#message = message;
    this.#outer = within instanceof TimeLimit ? within : undefined;
    this.#outerSignal = within instanceof TimeLimit ? within.signal : within;
    setMaxListeners(0, this.signal);
    if (this.#outerSignal?.aborted) this.#follow();
    this.#outerSignal?.addEventListener("abort", this.#follow);
    this.#count(0, 0);
  }

  /** Aborts with a `TIMEOUT` fault when the budget is spent, or with the reason of whatever encloses it. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Time on the clock so far, which leaves out waiting. */
  get elapsedMs(): number {
    return this.#spentMs + (this.#runningSince === undefined ? 0 : performance.now() - this.#runningSince);
  }

  get remainingMs(): number {
    const own = Math.max(0, Math.ceil(this.#budgetMs - this.elapsedMs));
    return Math.min(own, this.#outer?.remainingMs ?? own);
  }

  /** Counts work that has just ended and was timed elsewhere. Pieces of such work that overlapped count once. */
  charge(ms: number): void {
    const now = performance.now();
    // Stopping the clock and starting it again sets its timer for what is then left.
    const working = this.#working;
    this.#count(1, -working);
    this.#spentMs += Math.min(ms, now - this.#chargedAt);
    this.#chargedAt = now;
    this.#count(-1, working);
    this.#outer?.charge(ms);
  }

  /** Stops the clock until `turn` settles, except while something else is `working`. */
  async waiting<T>(turn: Promise<T>): Promise<T> {
    this.#count(1, 0);
    try {
      return await turn;
    } finally {
      this.#count(-1, 0);
    }
  }

  /** Keeps the clock running until `call` settles, even while other calls are `waiting`. */
  async working<T>(call: Promise<T>): Promise<T> {
    this.#count(0, 1);
    try {
      return await call;
    } finally {
      this.#count(0, -1);
    }
  }

  end(): void {
    this.#ended = true;
    this.#outerSignal?.removeEventListener("abort", this.#follow);
    this.#count(0, 0);
  }

  readonly #follow = (): void => this.#controller.abort(this.#outerSignal?.reason);

  #count(waiting: number, working: number): void {
    this.#waiting += waiting;
    this.#working += working;
    if (this.#outer) this.#outer.#count(waiting, working);

    const shouldRun = !this.#ended && (this.#working > 0 || this.#waiting === 0);
    if (shouldRun && this.#runningSince === undefined) {
      this.#runningSince = performance.now();
      const expire = () => this.#controller.abort(new Fault("TIMEOUT", this.#message));
      this.#timer = setTimeout(expire, Math.max(0, Math.ceil(this.#budgetMs - this.#spentMs)));
    } else if (!shouldRun && this.#runningSince !== undefined) {
      this.#spentMs = this.elapsedMs;
      this.#runningSince = undefined;
      clearTimeout(this.#timer);
    }
  }
}

/** Waits off the clock of `limit`. Rejects with its signal's reason as soon as that aborts. */
export async function pause(ms: number, limit: TimeLimit): Promise<void> {
  await limit.waiting(sleep(ms, undefined, { signal: limit.signal })).catch(() => limit.signal.throwIfAborted());
}

/** As `pause`, for work that cannot itself be aborted. It goes on, and its outcome is then ignored. */
export function waitFor<T>(work: Promise<T>, limit: TimeLimit): Promise<T> {
  const { signal } = limit;
  const outcome = new Promise<T>((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
  return limit.waiting(outcome);
}
