import { type WholeBody, wholeBody } from "../../engine/providers/formats/index.ts";
import type { Prices, Problem, WireReply } from "../../engine/providers/formats/types.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import { stringifyExact } from "../../platform/core/long-integers.ts";
import type { Usage } from "../../platform/core/usage.ts";
import { type Allows, quoted, stopped } from "./allowed.ts";
import type { Dialect, Joining, Sighting } from "./dialects/types.ts";
import { documentsIn } from "./documents.ts";

/** A model's reply, as it came and as the format's reader takes it. */
export interface HeldReply extends WireReply {
  text: string;
  isStream: boolean;
  /** The body, or each event. Null when clients might disagree about them. */
  documents: JsonObject[] | null;
  joining: Joining;
  body: JsonObject;
}

export type Held = { reply: HeldReply; usage: Usage; problem?: undefined } | { problem: Problem; usage?: Usage };

/** Reads the text of a 200. */
export function hold(text: string, { format, joiningOf }: Dialect, prices: Prices): Held {
  const isStream = !text.trimStart().startsWith("{");
  const documents = documentsIn(text, isStream);
  const sound = documents && (isStream ? format.assemble(documents) : documents[0]);
  // A long stream is costly to parse, so only one with a flaw is read again, to learn what the flaw is.
  const whole: WholeBody = sound ? { body: sound } : wholeBody(format, text);
  if (whole.problem) return whole;
  const { body } = whole;
  const usage = format.readUsage(body, prices);
  // Anthropic pauses during its own tools and after compacting, and it is for the agent to ask it to go on.
  const isPaused = body.stop_reason === "pause_turn" || body.stop_reason === "compaction";
  const reading = format.readReply(isPaused ? { ...body, stop_reason: null } : body, prices);
  if (reading.problem) return { problem: reading.problem, usage };
  const joining = joiningOf?.(documents ?? []) ?? "plain";
  return { reply: { ...reading.reply, text, isStream, documents, joining, body }, usage };
}

/**
 * Stops the case unless all that a client could act on is either one of the reply's `toolCalls` or allowed. A call
 * that is hidden from the reader would otherwise run, or at best be missing from the record.
 */
export function requireUnderstood(reply: HeldReply, dialect: Dialect, allows: Allows): void {
  const { documents } = reply;
  if (!documents) throw notUnderstood("a repeated JSON key, or a line that is no part of an event");
  if (reply.joining === "unknown") throw notUnderstood("a call whose name changes as it is streamed");
  for (const sighting of documents.flatMap(dialect.sightingsIn)) {
    if (sighting.kind === "unguardable") throw notUnderstood(sighting.what);
    if (sighting.kind === "function" && !isAmong(sighting, reply)) {
      throw notUnderstood("a call on which its parts disagree");
    }
    if (sighting.kind === "other" && !allows(sighting.name)) {
      throw stopped(
        `The model's reply holds ${quoted([sighting.name])}, which is not text or a function call, so the agent was not given it. If the agent may act on it, add it to \`allowTools\`.`,
      );
    }
  }
}

/** The text that the agent gets. It is the provider's own unless a call is withheld or clients might misread it. */
export function release(reply: HeldReply, dialect: Dialect, allows: Allows): string {
  if (reply.joining === "plain" && reply.toolCalls.every(({ name }) => allows(name))) return reply.text;
  const body = dialect.withOnly(reply.body, allows);
  const isClean = (sighting: Sighting) => sighting.kind !== "unguardable" && allows(sighting.name);
  if (!dialect.sightingsIn(body).every(isClean)) throw notUnderstood("a call that cannot be taken out of it");
  return reply.isStream ? dialect.writeStream(body) : stringifyExact(body);
}

function isAmong({ id, name }: { id: string; name: string }, { toolCalls }: HeldReply): boolean {
  return toolCalls.some((call) => (!id || id === call.id) && (!name || name === call.name));
}

function notUnderstood(what: string): Error {
  return stopped(
    `The model's reply holds ${what}, so the guard cannot tell what the agent would do with it, and kept it back. Check the model's server, or any gateway in front of it.`,
  );
}
