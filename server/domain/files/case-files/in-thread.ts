import { once } from "node:events";
import type { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { Refusal } from "../../../platform/core/errors.ts";
import { startThread } from "../../../platform/core/thread.ts";
import type { Outcome, ResultOf, Tasks } from "./worker.ts";

const HEAP_MEBIBYTES = 2048;
const SECONDS = 120;
/** A dry run is usually followed by another, or by the import, which then need not wait for a thread to load. */
const IDLE_MS = 30_000;

const inTurn = pLimit(2);
const idle = new Map<Worker, NodeJS.Timeout>();

/** Reads or writes a file in another thread, so that no file can stall the server or exhaust its memory. */
export function inThread<Task extends keyof Tasks>(
  task: Task,
  ...args: Parameters<Tasks[Task]>
): Promise<ResultOf<Task>> {
  return inTurn(async () => {
    const [rested] = idle.keys();
    const worker = rested ? wake(rested) : startThread("domain/files/case-files/worker", {}, HEAP_MEBIBYTES);
    worker.postMessage({ task, args });
    const outcome = await once(worker, "message", { signal: AbortSignal.timeout(SECONDS * 1000) }).then(
      ([message]): Outcome<ResultOf<Task>> => message,
      (error) => worker.terminate().then(() => Promise.reject(explained(error))),
    );
    rest(worker);
    if ("result" in outcome) return outcome.result;
    throw new Refusal(outcome.refusal.code, outcome.refusal.message, outcome.refusal.issues);
  });
}

function rest(worker: Worker): void {
  worker.unref();
  idle.set(worker, setTimeout(() => wake(worker).terminate(), IDLE_MS).unref());
}

function wake(worker: Worker): Worker {
  clearTimeout(idle.get(worker));
  idle.delete(worker);
  worker.ref();
  return worker;
}

const EXCESSES: Record<string, string> = {
  ABORT_ERR: `${SECONDS} s`,
  ERR_WORKER_OUT_OF_MEMORY: `${HEAP_MEBIBYTES} MiB of memory`,
};

function explained(error: NodeJS.ErrnoException): Error {
  const excess = EXCESSES[error.code ?? ""];
  if (!excess) return error;
  return new Refusal("TOO_LARGE", `The file takes more than ${excess}. Use CSV or JSON Lines, or smaller files.`);
}
