import { messageOf } from "../../../platform/core/errors.ts";
import { Fault } from "../../../platform/core/fault.ts";
import { createSlots } from "../../../platform/outbound/slots.ts";
import type { Description } from "../../judging/metric.ts";
import type { RunMetric } from "../../judging/types.ts";
import { callInThread } from "./call.ts";
import { startMetricThread, type Thread } from "./thread.ts";

const DEFAULT_TIMEOUT_SECONDS = 30;
const IDLE_MS = 60_000;
/** How long a plugin has to act on its `signal` before its thread is stopped. */
const GRACE_MS = 100;

export interface Pool {
  run: RunMetric;
  close(): Promise<unknown>;
}

/**
 * Runs one metric in up to `size` threads, started when needed. A thread has one score at a time and serves no other
 * metric, so stopping it loses only that score, and a stuck metric makes no other wait.
 */
export function createPool(file: string, metric: Description, size: number): Pool {
  const { name, version, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = metric;
  const inSlot = createSlots();
  const alive = new Set<Thread>();
  const idle = new Map<Thread, NodeJS.Timeout>();
  let closed = false;

  async function start(): Promise<Thread> {
    if (closed) throw new Fault("CANCELLED", `Proofrun shut down before ${name} could run.`);
    const thread = startMetricThread(file);
    alive.add(thread);
    void thread.ended.then(() => {
      alive.delete(thread);
      wake(thread);
    });
    try {
      // Otherwise the score would be stored under a version that did not produce it.
      if (!(await thread.loaded).some((loaded) => loaded.name === name && loaded.version === version)) {
        throw new Error("The file has changed since start-up. Restart Proofrun.");
      }
      return thread;
    } catch (error) {
      void thread.stop();
      throw new Fault("METRIC_FAILED", `${name} could not be loaded. ${messageOf(error)}`);
    }
  }

  function rest(thread: Thread): void {
    if (alive.has(thread)) idle.set(thread, setTimeout(() => wake(thread).stop(), IDLE_MS).unref());
  }

  function wake(thread: Thread): Thread {
    clearTimeout(idle.get(thread));
    idle.delete(thread);
    return thread;
  }

  return {
    run: (call) =>
      inSlot({ id: name, concurrency: size }, call.limit, async () => {
        // The most recently used, so that spare threads stay idle and are let go.
        const rested = [...idle.keys()].at(-1);
        const thread = rested ? wake(rested) : await start();
        if (call.limit.signal.aborted) {
          rest(thread);
          throw call.limit.signal.reason;
        }
        const end = await callInThread(thread, name, timeoutSeconds, call);
        if ("lost" in end && end.lost) {
          thread.send({ type: "abort" });
          setTimeout(thread.stop, GRACE_MS).unref();
        } else rest(thread);
        if ("fault" in end) throw end.fault;
        return end.result;
      }),
    close() {
      closed = true;
      return Promise.all([...alive].map((thread) => wake(thread).stop()));
    },
  };
}
