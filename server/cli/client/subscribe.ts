import { createParser } from "eventsource-parser";
import { request } from "undici";
import { parseExact } from "../../platform/core/long-integers.ts";
import type { TypedDocumentString } from "../generated/graphql.ts";
import type { Client } from "./client.ts";

/** The server pings more often than this, so a longer silence is a dead connection. */
const SILENCE_MS = 45_000;

/**
 * A subscription's results, over server-sent events. It ends without a word however the stream ends, or if it cannot be
 * opened, so the caller needs its own way to tell whether there was more to come.
 */
export async function* subscribe<Result, Variables>(
  { url, token }: Client,
  document: TypedDocumentString<Result, Variables>,
  variables: NoInfer<Variables>,
  signal?: AbortSignal,
): AsyncGenerator<Result> {
  const events: string[] = [];
  const parser = createParser({ onEvent: ({ event, data }) => event === "next" && events.push(data) });
  try {
    const { body } = await request(`${url}/graphql`, {
      method: "POST",
      signal,
      headersTimeout: SILENCE_MS,
      bodyTimeout: SILENCE_MS,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", accept: "text/event-stream" },
      body: JSON.stringify({ query: document.toString(), variables }),
    });
    const decoder = new TextDecoder();
    for await (const bytes of body) {
      parser.feed(decoder.decode(bytes, { stream: true }));
      for (const event of events.splice(0)) {
        const { data } = parseExact(event);
        if (data) yield data;
      }
    }
  } catch {
    signal?.throwIfAborted();
  }
}
