import { messageOf } from "../../../platform/core/errors.ts";
import { startThread } from "../../../platform/core/thread.ts";
import type { Description } from "../../judging/metric.ts";
import type { FromThread, ToThread } from "./messages.ts";

const LOAD_SECONDS = 30;
const HEAP_MEBIBYTES = 512;

export interface Thread {
  /** The metrics that the file exports. Rejects with the reason when it cannot be loaded. */
  loaded: Promise<Description[]>;
  /** Resolves when the thread has ended, with a sentence that says why. */
  ended: Promise<string>;
  /** Whoever is using the thread sets this. */
  listener: ((message: FromThread | { type: "ended"; why: string }) => void) | undefined;
  send(message: ToThread): void;
  /** Stops the thread, even in an endless loop. */
  stop(): Promise<unknown>;
}

/** Starts a thread on a plugin file. Once it has loaded, it does not keep the process alive. */
export function startMetricThread(file: string): Thread {
  const worker = startThread(new URL("worker", import.meta.url), { file }, HEAP_MEBIBYTES);
  const ended = new Promise<string>((resolve) => {
    worker.on("error", (error) => resolve(messageOf(error).replace(/\s+/g, " ").trim().slice(0, 2000)));
    worker.on("exit", (code) => resolve(`It called process.exit(${code}).`));
  });
  const loaded = new Promise<Description[]>((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error(`It did not finish loading in ${LOAD_SECONDS} seconds.`));
      void worker.terminate();
    }, LOAD_SECONDS * 1000);
    worker.on("message", (message: FromThread) => {
      if (message?.type !== "loaded") return thread.listener?.(message);
      clearTimeout(timer);
      worker.unref();
      resolve(message.metrics);
    });
    void ended.then((why) => {
      clearTimeout(timer);
      reject(new Error(why));
      thread.listener?.({ type: "ended", why });
    });
  });
  const thread: Thread = {
    loaded,
    ended,
    listener: undefined,
    send: (message) => worker.postMessage(message),
    stop: () => worker.terminate(),
  };
  return thread;
}
