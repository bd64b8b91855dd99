import { isAsyncIterable, mapAsyncIterator, type Plugin } from "graphql-yoga";
import { WebSocket } from "ws";
import {
  markLongIntegers,
  parseExact,
  stringifyExact,
  unmarkLongIntegers,
} from "../../../platform/core/long-integers.ts";

/** Keeps long integers exact over HTTP and server-sent events. */
export const exactJson: Plugin = {
  onRequestParse({ request }) {
    // Yoga's own parser calls this, and goes on to check the body and to word the errors.
    Object.defineProperty(request, "json", { value: async () => parseExact(await request.text()) });
  },
  onExecutionResult({ result, setResult }) {
    if (!result) return;
    if (!isAsyncIterable(result)) return setResult({ ...result, stringify: stringifyExact });
    setResult(mapAsyncIterator(result, (each) => ({ ...each, stringify: stringifyExact })));
  },
};

/** Keeps them exact over graphql-ws, which has no setting for how messages are parsed and written. */
export class ExactJsonSocket extends WebSocket {
  override emit(event: string | symbol, ...args: unknown[]): boolean {
    return event === "message" ? super.emit(event, markLongIntegers(String(args[0]))) : super.emit(event, ...args);
  }

  override send(message: unknown, onSent?: unknown): void {
    super.send(unmarkLongIntegers(String(message)), onSent as (error?: Error) => void);
  }
}
