import assert from "node:assert/strict";
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Readable } from "node:stream";
import { timed } from "./workload.ts";

export interface Measured {
  child: ChildProcessByStdio<null, Readable, Readable>;
  /** Resolves with the exit code. */
  ended: Promise<number | null>;
  /** What it has printed so far, to either stream. */
  output(): string;
  /** The most resident memory that it has had, as Linux reports it. */
  peakMib(): number;
}

const SAMPLE_MS = 200;

/** Starts a program with no settings but `env`. */
export function spawnMeasured(program: string, args: string[], env: Record<string, string>): Measured {
  const child = spawn(program, args, { env: { PATH: process.env.PATH, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
    });
  }
  let peakKib = 0;
  function peakMib(): number {
    const status = child.exitCode === null ? fs.readFileSync(`/proc/${child.pid}/status`, "utf8") : "";
    peakKib = Math.max(peakKib, Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0));
    return peakKib / 1024;
  }
  const sampling = setInterval(peakMib, SAMPLE_MS);
  child.on("exit", () => clearInterval(sampling));
  return { child, ended: once(child, "close").then(([code]) => code), output: () => output, peakMib };
}

export interface Timing {
  seconds: number;
  peakMib: number;
}

/** Runs a command that must succeed. */
export async function timeToExit([program = "", ...args]: string[], env: Record<string, string>): Promise<Timing> {
  const running = spawnMeasured(program, args, env);
  const seconds = await timed(() => running.ended);
  assert.equal(await running.ended, 0, running.output());
  return { seconds, peakMib: running.peakMib() };
}

export async function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "proofrun-bench-"));
  try {
    return await work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
