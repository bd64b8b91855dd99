import { Fault } from "../../../platform/core/fault.ts";
import { TimeLimit } from "../../../platform/core/time-limit.ts";
import { type Description, faultOf } from "../../judging/metric.ts";
import type { MetricCall } from "../../judging/types.ts";
import type { FromHost } from "../hosts/messages.ts";
import type { PluginProcess } from "./process.ts";
import { answerQuestion } from "./questions.ts";

/** A process that gave neither a result nor a fault is `lost`: nothing is known of its state. */
export type CallEnd = Extract<FromHost, { type: "scored" | "failed" }> | { type: "lost"; reason: unknown };

const DEFAULT_TIMEOUT_SECONDS = 30;
const DEFAULT_MEBIBYTES = 1024;
const MEMORY_CHECK_MS = 100;
const LAST_WORD_MS = 20;

/** Has a process score one sample, within the metric's time and memory, and asks the judge on its behalf. */
export function callInProcess(plugin: PluginProcess, metric: Description, call: MetricCall): Promise<CallEnd> {
  const { name, timeoutSeconds: seconds = DEFAULT_TIMEOUT_SECONDS, memoryMebibytes = DEFAULT_MEBIBYTES } = metric;
  const { sample, options, limit } = call;
  const late = `${name} did not finish in ${seconds} s and was stopped. It may hang, loop or backtrack on this answer.`;
  const large = `${name} used more than ${memoryMebibytes} MiB and was stopped. If it needs more, raise its memoryMebibytes.`;
  const own = new TimeLimit({ seconds, message: late, within: limit.signal });
  let memoryCheck: NodeJS.Timeout;

  async function relay({ id, method, question }: Extract<FromHost, { type: "ask" }>): Promise<void> {
    try {
      plugin.send({ type: "answered", id, answer: await own.waiting(answerQuestion(call, method, question)) });
    } catch (error) {
      const { code, message } = faultOf(name, error);
      plugin.send({ type: "unanswered", id, fault: { code, message } });
    }
  }

  async function converse(): Promise<CallEnd> {
    plugin.send({ type: "score", metric: name, sample, options });
    for (;;) {
      const message = await plugin.receive();
      if (message.type === "ask") void relay(message);
      if (message.type === "crashed") return lost(`${name} crashed. ${message.why}`);
      if (message.type === "scored" || message.type === "failed") return message;
    }
  }

  const overstepped = new Promise<CallEnd>((resolve) => {
    const giveUp = () => resolve(limit.signal.aborted ? { type: "lost", reason: limit.signal.reason } : lost(late));
    // If this process was the busy one, a result that came in time is still in the pipe, and goes first.
    own.signal.addEventListener("abort", () => setTimeout(giveUp, LAST_WORD_MS));
    memoryCheck = setInterval(async () => {
      if (((await plugin.residentBytes()) ?? 0) > memoryMebibytes * 2 ** 20) resolve(lost(large));
    }, MEMORY_CHECK_MS);
  });
  return Promise.race([converse(), overstepped]).finally(() => {
    clearInterval(memoryCheck);
    own.end();
  });
}

function lost(message: string): CallEnd {
  return { type: "lost", reason: new Fault("METRIC_FAILED", message) };
}
