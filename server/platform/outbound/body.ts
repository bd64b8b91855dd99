import type { Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { Fault } from "../core/fault.ts";
import { LIMITS } from "../core/limits.ts";

export interface BodyListener {
  onData(chunk: Buffer): void;
  onEnd(): void;
  onError(error: Error): void;
}

export interface BodyReceiver extends Omit<BodyListener, "onError"> {
  inflater?: Transform;
}

const INFLATERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/**
 * Passes on a body without its `content-encoding`, which some gateways apply though it was never asked for. The
 * connection caps only the bytes on the wire, so the cap is applied again to what they unpack to.
 */
export function inflating(encoding: unknown, host: string, listener: BodyListener): BodyReceiver {
  const inflater = INFLATERS.get(String(encoding).toLowerCase())?.();
  if (!inflater) return listener;
  let size = 0;
  let isEmpty = true;
  inflater.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size > LIMITS.replyBytes) inflater.destroy(tooLarge(host));
    else listener.onData(chunk);
  });
  inflater.on("end", listener.onEnd).on("error", listener.onError);
  return {
    inflater,
    onData(chunk) {
      isEmpty = false;
      inflater.write(chunk);
    },
    onEnd: () => (isEmpty ? listener.onEnd() : void inflater.end()),
  };
}

/** The same cap for a reply that `fetch` has unpacked. */
export function capped(response: Response, host: string): Response {
  let size = 0;
  const counter = new TransformStream<Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > LIMITS.replyBytes) throw tooLarge(host);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
}

export function tooLarge(host: string): Fault {
  return new Fault("BAD_REPLY", `The reply from ${host} is larger than the limit of ${LIMITS.replyBytes >> 20} MiB.`);
}
