import type { IncomingHttpHeaders } from "node:http";
import type { Json } from "../../../platform/core/json.ts";
import type { OutboundReply, Progress, ReplyHead } from "../../../platform/outbound/exchange.ts";
import { type Framing, splitEvents } from "./events.ts";
import { apparentFraming, declaredFraming } from "./framing.ts";
import { meaningOf, protocolOf } from "./protocols/index.ts";
import { isDoneMarker, plain, promisesEnd } from "./protocols/plain.ts";
import type { Meaning, Protocol, StreamEvent } from "./protocols/types.ts";

export type ReadEvent = StreamEvent & Meaning;

/** The events of one reply, up to the one that ends it. */
export interface Stream {
  events: ReadEvent[];
  /** Undefined for a stream of the agent's own design. */
  protocol: Protocol | undefined;
  /** The first event that reported an error, or that could not be read. */
  failure: StreamEvent | null;
  /** The end that never came, as a user would look for it. Null when the stream is whole. */
  missingEnd: string | null;
  /** Whether it is taken as whole only because HTTP delivered all of the body. */
  isEndAssumed: boolean;
}

export interface StreamListener {
  /** Sees the body as it arrives, so that a server which holds its stream open after the end is not waited for. */
  watch(chunk: Buffer, head: ReplyHead): Progress;
  /** Null when the reply is not a stream. */
  streamOf(reply: OutboundReply): Stream | null;
}

export function listenForStream(outputPath: string | null): StreamListener {
  const utf8 = new TextDecoder();
  let reader: Reader | null = null;
  return {
    watch(chunk, head) {
      const framing = declaredFraming(head);
      if (!framing) return "partial";
      reader ??= newReader(framing, head.headers, outputPath);
      return reader.feed(utf8.decode(chunk, { stream: true }));
    },
    streamOf(reply) {
      if (reader) return reader.close();
      const framing = declaredFraming(reply) ?? apparentFraming(reply, outputPath);
      if (!framing) return null;
      const whole = newReader(framing, reply.headers, outputPath);
      whole.feed(reply.text);
      return whole.close();
    },
  };
}

interface Reader {
  feed(text: string): Progress;
  close(): Stream;
}

function newReader(framing: Framing, headers: IncomingHttpHeaders, outputPath: string | null): Reader {
  const events: ReadEvent[] = [];
  let protocol: Protocol | undefined;
  let failure: StreamEvent | null = null;
  let end: Meaning["end"];
  let unfinished = false;
  let finishReason: Json | undefined;
  // Lines of JSON have no end of their own, so the end of the body serves, if HTTP can tell that from a lost connection.
  let needsEnd = framing === "sse" || !("content-length" in headers || "transfer-encoding" in headers);

  const splitter = splitEvents(framing, (event) => {
    protocol = protocolOf(event, headers) ?? protocol;
    const meaning = meaningOf(event, protocol, headers);
    if (meaning.failed) failure ??= event;
    if (end === "final") return;
    const expectsJson = outputPath !== null || protocol !== undefined;
    if (isUnreadable(event, meaning, framing, expectsJson)) failure ??= event;

    events.push({ ...event, ...meaning });
    needsEnd ||= protocol !== undefined || promisesEnd(event);
    unfinished = meaning.unfinished ?? unfinished;
    finishReason = meaning.finishReason || finishReason;
    // After a message that calls a tool, an agent that runs the tool goes on with another message.
    if (meaning.end) end = finishReason === "tool_use" && !isDoneMarker(event) ? "provisional" : meaning.end;
    else if (meaning.unfinished || meaning.textPath !== undefined || (!protocol && meaning.role === "piece"))
      end = undefined;
  });

  return {
    feed(text) {
      splitter.feed(text);
      if (failure) return "whole";
      return end === "final" ? "ended" : "partial";
    },
    close() {
      splitter.close();
      const isWhole = !unfinished && (end !== undefined || !needsEnd);
      const ownEnd = framing === "sse" ? plain.endsWith : 'a line with "done": true';
      const missingEnd = isWhole ? null : (protocol?.endsWith ?? ownEnd);
      return { events, protocol, failure, missingEnd, isEndAssumed: isWhole && end === undefined };
    },
  };
}

/** Passing over such an event would lose a piece of the answer, or the only sign of a crash. */
function isUnreadable(event: StreamEvent, { role }: Meaning, framing: Framing, expectsJson: boolean): boolean {
  if (event.json !== undefined || isDoneMarker(event)) return false;
  if (framing === "lines") return true;
  return expectsJson && role !== "aside" && /^\s*(?:\{\s*(?:"|$)|\[?error\b)/i.test(event.data);
}
