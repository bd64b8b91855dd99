import { z } from "zod";
import { Fault } from "../../../platform/core/fault.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { TimeLimit } from "../../../platform/core/time-limit.ts";
import { faultOf, issuesOf, listed } from "../../judging/metric.ts";
import type { Judge, MetricResult } from "../../judging/plugin.ts";
import type { MetricCall } from "../../judging/types.ts";
import type { FromThread } from "./messages.ts";
import type { Thread } from "./thread.ts";

/** A thread that gave neither a result nor a fault is `lost`: nothing is known of its state. */
export type CallEnd = { result: MetricResult } | { fault: unknown; lost: boolean };

/** Has a loaded thread score one sample, and asks the judge on its behalf. */
export function callInThread(thread: Thread, metric: string, seconds: number, call: MetricCall): Promise<CallEnd> {
  const { sample, options, judge, limit } = call;
  const message = `${metric} did not finish in ${seconds} s and was stopped. It may hang, loop or backtrack on this answer.`;
  const own = new TimeLimit({ seconds, message, within: limit.signal });

  async function relay({ id, method, question }: Extract<FromThread, { type: "ask" }>): Promise<void> {
    try {
      thread.send({ type: "answered", id, answer: await own.waiting(ask(judge, method, question)) });
    } catch (error) {
      const { code, message } = faultOf(metric, error);
      thread.send({ type: "unanswered", id, fault: { code, message } });
    }
  }

  return new Promise<CallEnd>((resolve) => {
    const giveUp = () =>
      resolve({ fault: limit.signal.aborted ? limit.signal.reason : new Fault("METRIC_FAILED", message), lost: true });
    // If this thread was the busy one, a result that came in time is still in the queue, and goes first.
    own.signal.addEventListener("abort", () => setImmediate(giveUp));
    thread.listener = (event) => {
      switch (event?.type) {
        case "ask":
          return void relay(event);
        case "scored":
          return resolve({ result: event.result });
        case "failed":
          return resolve({ fault: new Fault(event.fault.code, event.fault.message), lost: false });
        case "ended":
          return resolve({ fault: new Fault("METRIC_FAILED", `${metric} crashed. ${event.why}`), lost: true });
      }
    };
    thread.send({ type: "score", metric, sample, options });
  }).finally(() => {
    thread.listener = undefined;
    own.end();
  });
}

const label = z.string().regex(/^[\w -]{1,64}$/, "Must be made of letters, digits, spaces, _ or -.");
const message = z.object({ role: z.enum(["system", "user", "assistant"]), content: z.string() });
const texts = z.union(
  [z.string(), z.array(z.string()), z.array(message), z.null()],
  "Must be text or a list of texts.",
);
const ratingShape = z.strictObject({ instructions: z.string().min(1), material: z.record(label, texts).default({}) });
const itemsShape = ratingShape
  .extend({ verdicts: z.record(label, z.string()), faults: z.array(z.string()), items: z.array(z.string()) })
  .refine(({ verdicts }) => Object.keys(verdicts).length > 1, { path: ["verdicts"], error: "Must define two or more." })
  // A misspelt fault would never be found, and every item would pass.
  .refine(({ verdicts, faults }) => faults.every((fault) => Object.hasOwn(verdicts, fault)), {
    path: ["faults"],
    error: "Must be among the verdicts.",
  });

const embeddingShape = z.strictObject({
  texts: z.array(z.string().min(1)).min(1).max(LIMITS.listLength),
  model: z.string().optional(),
});

/** A plugin's types were never checked, so its questions are. */
function ask(judge: Judge, method: keyof Judge, question: unknown): Promise<unknown> {
  function valid<T>(shape: z.ZodType<T>): T {
    const parsed = shape.safeParse(question);
    if (!parsed.success) throw new Error(`Invalid question for judge.${method}. ${listed(issuesOf(parsed.error))}`);
    return parsed.data;
  }
  if (method === "embed") return judge.embed(valid(embeddingShape));
  return method === "rate" ? judge.rate(valid(ratingShape)) : judge.classify(valid(itemsShape));
}
