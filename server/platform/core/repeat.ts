import { setTimeout as sleep } from "node:timers/promises";
import type { Running } from "./running.ts";

/** Runs `step` now, and again `intervalMs` after each time it ends. Stopping waits for a step under way. */
export function repeat(
  intervalMs: number,
  step: (stopping: AbortSignal) => Promise<void>,
  onError: (error: unknown) => void,
): Running {
  const stopping = new AbortController();
  const loop = (async () => {
    while (!stopping.signal.aborted) {
      await step(stopping.signal).catch(onError);
      await sleep(intervalMs, undefined, { signal: stopping.signal }).catch(() => {});
    }
  })();
  return {
    stop() {
      stopping.abort();
      return loop;
    },
  };
}
