import { type InThread, taskThreads } from "../../../platform/core/task-threads.ts";
import type { Tasks } from "./worker.ts";

/** Reads or writes a file in another thread, so that no file can stall the server or exhaust its memory. */
export const inThread: InThread<Tasks> = taskThreads({
  entry: "domain/files/case-files/worker",
  atOnce: 2,
  heapMebibytes: 2048,
  seconds: 120,
  tooLarge: (excess) => `The file takes more than ${excess}. Use CSV or JSON Lines, or smaller files.`,
});
