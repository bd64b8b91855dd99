import { format } from "node:util";
import pino, { type Logger } from "pino";

/** JSON lines on standard error, which leaves standard output to a command's results. */
export function createLog(level: string): Logger {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // An error's other properties can hold a connection or a request, and with them a secret.
      serializers: { err: (error) => ({ type: error?.name, code: error?.code, stack: error?.stack ?? String(error) }) },
    },
    pino.destination({ dest: 2, sync: true }),
  );
}

/** Sends to the log what libraries and Node itself would print as plain text. `console.log` stays as it is. */
export function captureStrayOutput(log: Logger): void {
  for (const method of ["error", "warn", "info"] as const) {
    // What libraries call an error is mostly a client's doing, such as a broken WebSocket frame.
    console[method] = (...parts: unknown[]) => {
      const err = parts.find((part) => part instanceof Error);
      const words = parts.map((part) => (part instanceof Error ? part.message : part));
      log[method === "info" ? "info" : "warn"]({ err }, "%s", format(...words));
    };
  }
  process.on("uncaughtException", (err) => {
    log.fatal({ err }, "Stopping after an unexpected error");
    process.exit(1);
  });
  process.removeAllListeners("warning").on("warning", (err) => log.warn({ err }, "Node has a warning"));
}
