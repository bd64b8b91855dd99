import { createParser } from "eventsource-parser";
import { isJsonObject, type Json } from "../../platform/core/json.ts";
import type { ReplyHead } from "../../platform/outbound/exchange.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";

export interface StreamEvent {
  data: string;
  json: Json | undefined;
}

/** Collects the server-sent events of one reply, up to the one that ends it. */
export interface EventStream {
  events: StreamEvent[];
  /** Null until the agent says that it has finished. A closed connection does not say that. */
  end: (StreamEvent & { failed: boolean }) | null;
  /** Returns whether the end has come. */
  feed(chunk: Buffer, head: ReplyHead): boolean;
}

/** Matched against an event's name, and against the `type` in its data. */
const FINISHED = /^(?:done|end|finish|message_stop|response\.completed|run_finished)$/i;
const FAILED = /^(?:error|response\.(?:failed|incomplete)|run_error)$/i;

export function isEventStream({ status, headers }: ReplyHead): boolean {
  return status < 300 && /^text\/event-stream/i.test(String(headers["content-type"]));
}

export function newEventStream(): EventStream {
  const utf8 = new TextDecoder();
  const stream: EventStream = {
    events: [],
    end: null,
    feed(chunk, head) {
      if (isEventStream(head)) parser.feed(utf8.decode(chunk, { stream: true }));
      return stream.end !== null;
    },
  };
  const parser = createParser({
    onEvent({ event = "", data }) {
      if (stream.end) return;
      const json = /^\s*[{[]/.test(data) ? parseJson(data) : undefined;
      const fields = isJsonObject(json) ? json : {};
      const names = [event, typeof fields.type === "string" ? fields.type : ""];
      const failed = Boolean(fields.error) || names.some((name) => FAILED.test(name));
      const finished = data.trim() === "[DONE]" || names.some((name) => FINISHED.test(name));
      if (failed || finished) stream.end = { data, json, failed };
      else stream.events.push({ data, json });
    },
  });
  return stream;
}
