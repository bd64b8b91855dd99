import fs from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import { openAgent } from "../../server/runner/agents/open.ts";
import type { ProcessSpec } from "../../server/runner/agents/types.ts";
import { temporaryFolder } from "./process.ts";

/** A folder with these files, for the length of the test. */
export function folderWith(files: Record<string, string>) {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

/** Opens an agent as a runner does, unguarded unless `spec` says otherwise, and gives a function that asks it. */
export async function agentIn(files: Record<string, string>, entry: ProcessSpec["entry"], spec: object = {}) {
  const defaults = {
    name: "Agent",
    entry,
    folder: folderWith(files),
    environment: { PATH: process.env.PATH },
    guard: null,
  };
  const { signal } = new AbortController();
  const agent = await openAgent({ ...defaults, ...spec }, signal);
  onTestFinished(agent.close);
  return (input: string, { timeoutMs = 30_000, threadId = "thread", ...prompt }: Record<string, unknown> = {}) => {
    const call = { threadId, place: [], timeoutMs, statusIsResult: false, unscoredStatus: null };
    const whole = { input, history: [], variables: {}, toolResults: {}, toolMocks: [], ...prompt };
    return agent.answer({ ...call, prompt: whole }, signal);
  };
}

/** One that has ended and that nobody has waited for yet does not count. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
