import type { Readable } from "node:stream";
import { LIMITS } from "../core/limits.ts";

/** What a process has printed, in bounded memory. */
export interface ProcessLog {
  /** The end of what was printed since the last call. The count towards a flood starts again too. */
  take(): string;
}

/** `onFlood` is called when more than a reply's worth has been printed since the last `take`. */
export function keepLog(streams: (Readable | null)[], onFlood: () => void): ProcessLog {
  let kept = "";
  let printed = 0;
  for (const stream of streams) {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      kept += text;
      printed += text.length;
      if (kept.length > 2 * LIMITS.logLength) kept = kept.slice(-LIMITS.logLength);
      if (printed > LIMITS.replyBytes) onFlood();
    });
  }

  return {
    take() {
      const end = kept.slice(-LIMITS.logLength);
      const leftOut = printed - end.length;
      kept = "";
      printed = 0;
      if (leftOut === 0) return end;
      // The first line is only the rest of one, and may hold the rest of a secret that could no longer be recognised.
      return `[The start of this log is left out.]\n${end.slice(end.indexOf("\n") + 1) || end}`;
    },
  };
}
