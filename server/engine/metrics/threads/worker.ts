/** The entry point of a plugin's thread. An error that it does not catch ends the thread, and the server is told why. */
import { Console } from "node:console";
import { parentPort, workerData } from "node:worker_threads";
import { createJiti } from "jiti";
import * as zod from "zod";
import { Fault } from "../../../platform/core/fault.ts";
import { callMetric, describeMetric, faultOf } from "../../judging/metric.ts";
import type { Judge, Metric } from "../../judging/plugin.ts";
import * as plugin from "../../judging/plugin.ts";
import type { FromThread, ToThread } from "./messages.ts";

const send = (message: FromThread) => parentPort?.postMessage(message);
const waiting = new Map<number, { resolve(answer: unknown): void; reject(fault: Fault): void }>();
const aborter = new AbortController();
let questions = 0;

function ask<Answer>(method: keyof Judge, question: unknown): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const id = questions++;
    send({ type: "ask", id, method, question });
    waiting.set(id, { resolve, reject });
  });
}

const judge: Judge = {
  classify: (question) => ask("classify", question),
  rate: (question) => ask("rate", question),
  embed: (request) => ask("embed", request),
};

async function score({ metric: name, sample, options }: Extract<ToThread, { type: "score" }>): Promise<void> {
  try {
    const metric = metrics.find((metric) => metric.name === name) as Metric;
    send({ type: "scored", result: await callMetric(metric, { ...sample, options, judge, signal: aborter.signal }) });
  } catch (error) {
    const { code, message } = faultOf(name, error);
    send({ type: "failed", fault: { code, message } });
  }
}

parentPort?.on("message", (message: ToThread) => {
  if (message.type === "score") return score(message);
  if (message.type === "abort") return aborter.abort();
  const asker = waiting.get(message.id);
  waiting.delete(message.id);
  if (message.type === "answered") asker?.resolve(message.answer);
  else asker?.reject(new Fault(message.fault.code, message.fault.message));
});

// Standard output may be carrying a report or a protocol.
globalThis.console = new Console(process.stderr);

// Lending these two lets a plugin load from a folder in which nothing is installed.
const jiti = createJiti(workerData.file, { virtualModules: { "proofrun/plugin": plugin, zod }, interopDefault: false });
const loaded = await jiti.import<{ default?: unknown; score?: unknown }>(workerData.file);
// A CommonJS file's exports stand for its default export.
const metrics = [loaded.default ?? (loaded.score || Array.isArray(loaded) ? loaded : [])].flat() as Metric[];
if (metrics.length === 0) throw new Error("Its default export must be a metric or a list of metrics.");
send({ type: "loaded", metrics: metrics.map(describeMetric) });
