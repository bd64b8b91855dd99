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
