import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { llamaProgram } from "./install.ts";

export interface Llama {
  /** Ends in /v1. */
  url: string;
  stop(): Promise<void>;
}

const LOG_KEPT = 10_000;

/** llama.cpp's server on loopback. It listens on a free port unless `flags`, which come last, name one. */
export async function startLlama(modelFile: string, flags: string[] = []): Promise<Llama> {
  const template = path.join(import.meta.dirname, "tools.jinja");
  const args = ["--model", modelFile, "--chat-template-file", template, "--host", "127.0.0.1", "--port", "0"];
  const child = spawn(llamaProgram("llama-server"), [...args, "--parallel", "1", "--ctx-size", "4096", ...flags], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const closed = once(child, "close");
  process.once("exit", () => child.kill());
  let log = "";
  const origin = await new Promise<string>((resolve, reject) => {
    child.stderr.on("data", (text) => {
      log = (log + text).slice(-LOG_KEPT);
      const listening = /server is listening on (\S+)\s/.exec(log)?.[1];
      if (listening) resolve(listening);
    });
    closed.then(() => reject(new Error(`llama-server did not start:\n${log}`)), reject);
  });
  return {
    url: `${origin}/v1`,
    async stop() {
      child.kill("SIGKILL");
      await closed;
    },
  };
}
