import { once } from "node:events";
import { parentPort, type Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { Refusal } from "./errors.ts";
import type { OwnProgram } from "./own-programs.ts";
import { startThread } from "./thread.ts";

type TaskList = Record<string, (...args: never[]) => unknown>;
type ResultOf<Task extends TaskList[string]> = Awaited<ReturnType<Task>>;
type Outcome<Result> = { result: Result } | { refusal: Pick<Refusal, "code" | "message" | "issues"> };

export type InThread<Tasks extends TaskList> = <Task extends keyof Tasks>(
  task: Task,
  ...args: Parameters<Tasks[Task]>
) => Promise<ResultOf<Tasks[Task]>>;

export interface TaskThreadOptions {
  /** The module that calls `serveTasks`. */
  entry: OwnProgram;
  atOnce: number;
  heapMebibytes: number;
  seconds: number;
  /** The message for a task that needs more than `excess`, which is the time or the memory allowed. */
  tooLarge(excess: string): string;
}

/** One task is usually followed by another, which then need not wait for a thread to load. */
const IDLE_MS = 30_000;

/** Does work on input from outside in other threads, so that no input can stall the server or exhaust its memory. */
export function taskThreads<Tasks extends TaskList>(options: TaskThreadOptions): InThread<Tasks> {
  const { entry, atOnce, heapMebibytes, seconds, tooLarge } = options;
  const excesses: Record<string, string> = {
    ABORT_ERR: `${seconds} s`,
    ERR_WORKER_OUT_OF_MEMORY: `${heapMebibytes} MiB of memory`,
  };
  const inTurn = pLimit(atOnce);
  const idle = new Map<Worker, NodeJS.Timeout>();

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

  function explained(error: NodeJS.ErrnoException): Error {
    const excess = excesses[error.code ?? ""];
    return excess ? new Refusal("TOO_LARGE", tooLarge(excess)) : error;
  }

  return (task, ...args) =>
    inTurn(async () => {
      const [rested] = idle.keys();
      const worker = rested ? wake(rested) : startThread(entry, {}, heapMebibytes);
      worker.postMessage({ task, args });
      const outcome = await once(worker, "message", { signal: AbortSignal.timeout(seconds * 1000) }).then(
        ([message]): Outcome<never> => message,
        (error) => worker.terminate().then(() => Promise.reject(explained(error))),
      );
      rest(worker);
      if ("result" in outcome) return outcome.result;
      throw new Refusal(outcome.refusal.code, outcome.refusal.message, outcome.refusal.issues);
    });
}

/** The thread's side. A refusal is passed back, and any other error ends the thread. */
export function serveTasks(tasks: TaskList): void {
  async function perform(task: string, args: never[]): Promise<Outcome<unknown>> {
    try {
      return { result: await tasks[task]?.(...args) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { refusal: { code: error.code, message: error.message, issues: error.issues } };
    }
  }
  parentPort?.on("message", async ({ task, args }) => parentPort?.postMessage(await perform(task, args)));
}
