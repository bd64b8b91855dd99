import type { IncomingHttpHeaders } from "node:http";
import type { Json, JsonObject } from "../../../../platform/core/json.ts";

/** A server-sent event, or one line of a stream of JSON. */
export interface StreamEvent {
  /** What the stream calls it outside its data: a server-sent event's name, or the code before an AI SDK 4 line. */
  name: string;
  data: string;
  /** Undefined when the data is not JSON. */
  json: Json | undefined;
  /** The JSON's fields, or none when it is not an object. */
  fields: JsonObject;
  /** The `type` among those fields, or "". */
  type: string;
}

/** What an event does to the answer. */
export type Role =
  /** Adds to it. */
  | "piece"
  /** Takes the place of what came before, in its `part` if it names one. */
  | "replacement"
  /** Says again what the pieces said, so it counts only where they are missing. */
  | "repeat"
  | "reasoning"
  /** Anything else: tool arguments and results, progress, the user's own words. */
  | "aside";

/** What a protocol knows about one of its events. What it leaves out is read as in a plain stream. */
export interface Meaning {
  role?: Role;
  /** Where the event has its text, as a string or a list of parts. "" when the event is nothing but the text. */
  textPath?: string;
  /** The message or artifact that the text belongs to. A part that was once an aside stays one. */
  part?: Json | undefined;
  /** The model call that this event and the following ones come from. Each call reports its own usage. */
  call?: Json | undefined;
  finishReason?: Json | undefined;
  failed?: boolean;
  /** Whether something is now under way, which no end can complete until a later event says false. */
  unfinished?: boolean;
  /** A provisional end, such as that of one node among several, holds only if the server then closes the stream. */
  end?: "final" | "provisional" | undefined;
}

export interface Protocol {
  /** How its streams end, to tell a user what was missing. */
  endsWith: string;
  /** Whether a server may send the whole text so far in place of each piece, with nothing to mark it. */
  mayResend?: boolean;
  /** Once one event is recognized, the protocol also reads the later ones that no other recognizes. */
  recognizes(event: StreamEvent, headers: IncomingHttpHeaders): boolean;
  read(event: StreamEvent, headers: IncomingHttpHeaders): Meaning;
}
