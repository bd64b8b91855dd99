import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { compiledProofrun } from "./compiled.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Starts the real command, with none of this process's settings. It is ended, if need be, when the test is. */
export function spawnProofrun(args: string[], settings: Record<string, string> = {}, script?: string) {
  const env = { PATH: process.env.PATH, ...settings };
  const program = script ? ["--import", "tsx", script] : [compiledProofrun()];
  const child = spawn(process.execPath, [...program, ...args], { cwd: ROOT, env });
  const output = outputOf(child);
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill();
    await ended;
  });

  /** The first match in what it prints to either stream. */
  async function prints(pattern: RegExp) {
    while (true) {
      const match = pattern.exec(output.stdout + output.stderr);
      if (match) return match;
      const more = [once(child.stdout, "data"), once(child.stderr, "data")];
      if ("code" in (await Promise.race([...more, ended]))) throw new Error(`It ended: ${JSON.stringify(output)}`);
    }
  }

  return { child, output, ended, prints };
}

/** What a process has printed so far. */
export function outputOf(child: ChildProcessWithoutNullStreams) {
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  return output;
}

/** Runs the command to its end, and gives its exit `code`, `stdout` and `stderr`. */
export function runProofrun(args: string[], settings: Record<string, string> = {}) {
  return spawnProofrun(args, settings).ended;
}

/** A folder that is removed when the test ends. */
export function temporaryFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "proofrun-test-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}
