import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import type { Sample } from "../../server/engine/judging/plugin.ts";
import type { Score } from "../../server/engine/judging/types.ts";
import type { FaultInfo } from "../../server/platform/core/fault.ts";
import { NO_USAGE, type Usage } from "../../server/platform/core/usage.ts";

/** The metrics that deepeval_judge.py has a counterpart for. */
export const DEEPEVAL_METRICS = ["GEval", "Faithfulness"];

export interface Endpoint {
  baseUrl: string;
  model: string;
  /** JSON, to add to each request. */
  parameters: string;
}

export interface DeepEval {
  /** One answer at a time. */
  score(metric: string, sample: Sample): Promise<Score>;
  stop(): void;
}

type Reply = { threshold: number; usage: Partial<Usage> } & ({ value: number; reason: string } | { error: FaultInfo });

/** `python` is an interpreter that has DeepEval installed. */
export function startDeepEval(python: string, { baseUrl, model, parameters }: Endpoint): DeepEval {
  // DeepEval reads .env from, and writes its state to, the folder that it runs in.
  const folder = mkdtempSync(path.join(os.tmpdir(), "proofrun-bench-"));
  const child = spawn(python, [path.join(import.meta.dirname, "deepeval_judge.py"), baseUrl, model, parameters], {
    cwd: folder,
    env: { ...process.env, DEEPEVAL_TELEMETRY_OPT_OUT: "YES" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  child.on("close", () => rmSync(folder, { recursive: true, force: true }));
  const lines = readline.createInterface(child.stdout)[Symbol.asyncIterator]();

  async function score(metric: string, sample: Sample): Promise<Score> {
    child.stdin.write(`${JSON.stringify({ metric, sample })}\n`);
    const line = await lines.next();
    if (line.done) throw new Error("DeepEval stopped. Its error is above.");
    const reply: Reply = JSON.parse(line.value);
    const { threshold } = reply;
    const usage = { ...NO_USAGE, ...reply.usage };
    const common = { metric, metricVersion: null, threshold, step: null, judgeModel: model, usage, cached: false };
    if ("error" in reply) return { ...common, status: "ERRORED", error: reply.error, rawReply: null };
    const { value, reason } = reply;
    return { ...common, status: "SCORED", value, passed: value >= threshold, reason, verdicts: [], details: null };
  }
  return { score, stop: () => child.stdin.end() };
}
