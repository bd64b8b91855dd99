import type { TimeLimit } from "../core/time-limit.ts";

/** Runs `work` once fewer than `concurrency` others with the same id are running. Waiting does not count against `limit`. */
export type Slots = <T>(
  owner: { id: string; concurrency: number },
  limit: TimeLimit | null,
  work: () => Promise<T>,
) => Promise<T>;

interface Line {
  size: number;
  running: number;
  waiting: Set<() => void>;
}

/** First come, first served. A caller that is aborted leaves the line at once, and the latest `concurrency` holds. */
export function createSlots(): Slots {
  const lines = new Map<string, Line>();

  return async ({ id, concurrency }, limit, work) => {
    limit?.signal.throwIfAborted();
    const line = lines.get(id) ?? { size: concurrency, running: 0, waiting: new Set() };
    lines.set(id, line);
    line.size = concurrency;
    admit(line);
    if (line.running < line.size) line.running++;
    else await (limit ? limit.waiting(turnIn(line, limit.signal)) : new Promise<void>((go) => line.waiting.add(go)));
    try {
      return await work();
    } finally {
      line.running--;
      admit(line);
      if (line.running === 0) lines.delete(id);
    }
  };
}

function admit(line: Line): void {
  for (const start of line.waiting) {
    if (line.running >= line.size) return;
    line.waiting.delete(start);
    line.running++;
    start();
  }
}

function turnIn(line: Line, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const start = () => {
      signal.removeEventListener("abort", leave);
      resolve();
    };
    const leave = () => {
      line.waiting.delete(start);
      reject(signal.reason);
    };
    signal.addEventListener("abort", leave, { once: true });
    line.waiting.add(start);
  });
}
