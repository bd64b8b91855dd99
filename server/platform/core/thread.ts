import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { fileOf, type OwnProgram } from "./own-programs.ts";

// Node 20 cannot start a thread on TypeScript, so jiti loads the entry point, whichever kind it is.
const BOOTSTRAP = `
  const { jiti, entry } = require("node:worker_threads").workerData;
  require(jiti).createJiti(entry).import(entry);
`;

/** Runs one of Proofrun's own modules in a thread, which finds `data` in its `workerData`. */
export function startThread(program: OwnProgram, data: object, heapMebibytes: number): Worker {
  return new Worker(BOOTSTRAP, {
    eval: true,
    execArgv: [],
    workerData: { ...data, entry: fileOf(program), jiti: createRequire(import.meta.url).resolve("jiti") },
    resourceLimits: { maxOldGenerationSizeMb: heapMebibytes },
  });
}
