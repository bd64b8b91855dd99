import { createRequire } from "node:module";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";

/** The path of one of Proofrun's own modules: `.ts` when it runs from its sources, and `.js` when it is built. */
export function ownModule(stem: URL): string {
  return fileURLToPath(stem) + extname(import.meta.url);
}

// Node 20 cannot start a thread on TypeScript, so jiti loads the entry point, whichever kind it is.
const BOOTSTRAP = `
  const { jiti, entry } = require("node:worker_threads").workerData;
  require(jiti).createJiti(entry).import(entry);
`;

/** Runs one of Proofrun's own modules in a thread, which finds `data` in its `workerData`. */
export function startThread(stem: URL, data: object, heapMebibytes: number): Worker {
  return new Worker(BOOTSTRAP, {
    eval: true,
    execArgv: [],
    workerData: { ...data, entry: ownModule(stem), jiti: createRequire(import.meta.url).resolve("jiti") },
    resourceLimits: { maxOldGenerationSizeMb: heapMebibytes },
  });
}
