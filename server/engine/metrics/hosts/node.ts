// Runs in a process of its own: loads a plugin's module, and scores a sample for each message on descriptor 3.

import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { createJiti } from "jiti";
import * as zod from "zod";
import { messageOf } from "../../../platform/core/errors.ts";
import { Fault } from "../../../platform/core/fault.ts";
import { parseExact } from "../../../platform/core/long-integers.ts";
import { callMetric, describeMetric, faultOf } from "../../judging/metric.ts";
import type { Judge, Metric } from "../../judging/plugin.ts";
import * as plugin from "../../judging/plugin.ts";
import type { FromHost, ToHost } from "./messages.ts";

const [file = ""] = process.argv.splice(1, 1);
const channel = new Socket({ fd: 3 });
const send = (message: FromHost) => channel.write(`${JSON.stringify(message)}\n`);
const waiting = new Map<number, { resolve(answer: unknown): void; reject(fault: Fault): void }>();
const aborter = new AbortController();
let questions = 0;

async function load(): Promise<Metric[]> {
  // Lending these two lets a plugin load from a folder in which nothing is installed.
  const jiti = createJiti(file, { virtualModules: { "proofrun/plugin": plugin, zod }, interopDefault: false });
  const loaded = await jiti.import<{ default?: unknown; score?: unknown }>(file);
  // A CommonJS file's exports stand for its default export.
  const metrics = [loaded.default ?? (loaded.score || Array.isArray(loaded) ? loaded : [])].flat() as Metric[];
  if (metrics.length === 0) throw new Error("Its default export must be a metric or a list of metrics.");
  return metrics;
}

async function score(metric: Metric, { sample, options }: Extract<ToHost, { type: "score" }>): Promise<void> {
  let isOver = false;

  function ask<Answer>(method: keyof Judge, question: unknown): Promise<Answer> {
    return new Promise((resolve, reject) => {
      // A question that comes late would be charged to the next score, and could error it.
      if (isOver) return;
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
  try {
    const result = await callMetric(metric, { ...sample, options, judge, signal: aborter.signal });
    send({ type: "scored", result, memory: process.memoryUsage.rss() });
  } catch (error) {
    const { code, message } = faultOf(metric.name, error);
    send({ type: "failed", fault: { code, message }, memory: process.memoryUsage.rss() });
  }
  isOver = true;
}

function obey(metrics: Metric[], message: ToHost): unknown {
  if (message.type === "score") return score(metrics.find(({ name }) => name === message.metric) as Metric, message);
  if (message.type === "abort") return aborter.abort();
  const asker = waiting.get(message.id);
  waiting.delete(message.id);
  if (message.type === "answered") return asker?.resolve(message.answer);
  return asker?.reject(new Fault(message.fault.code, message.fault.message));
}

function crash(error: unknown): never {
  send({ type: "crashed", why: messageOf(error) });
  process.exit(1);
}

process.on("uncaughtException", crash);
process.on("exit", (code) => send({ type: "crashed", why: `It called process.exit(${code}).` }));

try {
  const metrics = await load();
  send({ type: "loaded", metrics: metrics.map(describeMetric) });
  createInterface({ input: channel }).on("line", (line) => obey(metrics, parseExact(line)));
} catch (error) {
  crash(error);
}
