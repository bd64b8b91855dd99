import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "./client.ts";

const PASSING_TROUBLE = ["UNAVAILABLE", "RATE_LIMITED"];
const PATIENCE_MS = 5 * 60_000;
const PAUSE_MS = 500;

export interface Persistence {
  signal?: AbortSignal;
  /** In place of the five minutes. */
  patienceMs?: number;
  onOutage?(): void;
}

/** Tries again for five minutes while the server is away, as it is during a restart. Only for what is safe to repeat. */
export async function persist<T>(attempt: () => Promise<T>, options: Persistence = {}): Promise<T> {
  const deadline = performance.now() + (options.patienceMs ?? PATIENCE_MS);
  while (true) {
    try {
      return await attempt();
    } catch (error) {
      options.signal?.throwIfAborted();
      const mayPass = error instanceof ApiError && PASSING_TROUBLE.includes(error.code);
      if (!mayPass || performance.now() > deadline) throw error;
      options.onOutage?.();
      await sleep(PAUSE_MS);
    }
  }
}
