import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** A terminal's Ctrl-C arrives once directly, and once more through each of npm and tsx. */
const ECHO_MS = 500;

/** Resolves when the process is asked to stop. Asked a second time, it exits at once. */
export function signalled(): Promise<NodeJS.Signals> {
  let firstAt: number | undefined;
  return new Promise((resolve) => {
    for (const signal of SIGNALS) {
      process.on(signal, () => {
        firstAt ??= performance.now();
        if (performance.now() - firstAt > ECHO_MS) process.exit(128 + constants.signals[signal]);
        resolve(signal);
      });
    }
  });
}
