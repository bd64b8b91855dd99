import { exportTooLarge } from "../../domain/traces/intake/limits.ts";
import { LIMITS } from "../../platform/core/limits.ts";

export class Overloaded extends Error {
  override message = "Spans are arriving faster than they can be stored. Send these again shortly.";
}

export type WithBody = <T>(request: Request, store: (bytes: Uint8Array) => Promise<T>) => Promise<T>;

/** Reads bodies for as long as there is room for them, counting each until it has been stored. */
export function backlog(): WithBody {
  let requests = 0;
  let heldBytes = 0;

  return async (request, store) => {
    if (Number(request.headers.get("content-length")) > LIMITS.requestBytes) throw exportTooLarge();
    const parts: Uint8Array[] = [];
    let size = 0;
    try {
      for await (const part of request.body ?? []) {
        size += part.length;
        heldBytes += part.length;
        if (size > LIMITS.requestBytes) throw exportTooLarge();
        if (heldBytes > 2 * LIMITS.requestBytes) throw new Overloaded();
        parts.push(part);
      }
      if (requests >= LIMITS.waitingExports) throw new Overloaded();
      requests++;
      return await store(Buffer.concat(parts.splice(0))).finally(() => requests--);
    } finally {
      heldBytes -= size;
    }
  };
}
