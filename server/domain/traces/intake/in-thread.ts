import { type InThread, taskThreads } from "../../../platform/core/task-threads.ts";
import { SEND_LESS } from "./limits.ts";
import type { Tasks } from "./worker.ts";

/** One thread, so that production traffic can never take more than one core from test runs. */
export const inThread: InThread<Tasks> = taskThreads({
  entry: "domain/traces/intake/worker",
  atOnce: 1,
  heapMebibytes: 1024,
  seconds: 30,
  tooLarge: (excess) => `The request takes more than ${excess} to read. ${SEND_LESS}`,
});
