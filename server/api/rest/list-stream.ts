import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import { stringifyExact } from "../../platform/core/long-integers.ts";
import type { Unread } from "./conventions/paging.ts";

/**
 * The JSON of a reply whose list is read only as fast as the client takes it. Its status has been sent by the time that
 * a read can fail, so the connection is then broken off, and no client can take a part for the whole.
 */
export function streamedJson(reply: unknown, { list, batches }: Unread, log: Logger): ReadableStream {
  const mark = randomUUID();
  const marked =
    reply === list
      ? mark
      : Object.fromEntries(Object.entries(Object(reply)).map(([key, value]) => [key, value === list ? mark : value]));
  const [before, after] = stringifyExact(marked).split(`"${mark}"`);
  const itemsOf = (batch: unknown[]) => stringifyExact(batch).slice(1, -1);

  async function* pieces(): AsyncGenerator<Buffer> {
    yield Buffer.from(`${before}[${itemsOf(list)}`);
    try {
      for await (const batch of batches) yield Buffer.from(`,${itemsOf(batch)}`);
    } catch (err) {
      log.warn({ err }, "A list was broken off");
      throw err;
    }
    yield Buffer.from(`]${after}`);
  }
  const source = pieces();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await source.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
}
