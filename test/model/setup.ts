import type { TestProject } from "vitest/node";
import { modelFile, SMALLEST } from "./install.ts";
import { startLlama } from "./llama.ts";

declare module "vitest" {
  interface ProvidedContext {
    realModelUrl: string;
  }
}

/** One server for every file. The limit on tokens also binds clients that set none, since this model seldom stops. */
export default async function setup({ provide }: TestProject): Promise<() => Promise<void>> {
  // A second thread gains little on a model this small, and stalls the first whenever the cores are busy.
  const llama = await startLlama(modelFile(SMALLEST), ["--threads", "1", "--predict", "200", "--temp", "0"]);
  provide("realModelUrl", llama.url);
  return llama.stop;
}
