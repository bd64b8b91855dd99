import { isJsonObject, type Json } from "../../../platform/core/json.ts";
import { asText, valueAt } from "../../../platform/core/json-path.ts";
import { objectsIn } from "../../providers/formats/fields.ts";
import type { ReadEvent, Stream } from "./stream.ts";

export interface StreamText {
  /** Undefined when no event has anything at the path. */
  answer: string | undefined;
  reasoning: string;
}

/** Puts the answer together as the agent's own client would show it. */
export function streamText({ events, protocol }: Stream, outputPath: string | null): StreamText {
  const asides = new Set<Json | undefined>(events.filter(({ role }) => role === "aside").map(({ part }) => part));
  const parts = new Map<Json | undefined, string[]>();
  // A protocol may repeat the answer in several kinds of event, and each kind has all of it.
  const repeats = new Map<string, string>();
  let reasoning = "";

  for (const event of events) {
    const { role, part, textPath } = event;
    if (role === "aside" || (part !== undefined && asides.has(part))) continue;
    const path = role === "reasoning" && textPath !== undefined ? null : outputPath;
    const text = path === null && !protocol ? event.data : textOf(event, path);
    if (text === undefined) continue;
    if (role === "reasoning") reasoning += text;
    else if (role === "piece" && event.fields.done === true && isRestated(parts.get(part), text))
      parts.set(part, [text]);
    else if (role === "piece") parts.set(part, append(parts.get(part) ?? [], text));
    else if (role === "replacement" && part === undefined) {
      parts.clear();
      parts.set(part, [text]);
    } else if (role === "replacement" || (part !== undefined && parts.has(part))) parts.set(part, [text]);
    else {
      const kind = `${event.type} ${event.fields.event}`;
      repeats.set(kind, (part === undefined ? (repeats.get(kind) ?? "") : "") + text);
    }
  }

  if (parts.size === 0 && repeats.size === 0) return { answer: undefined, reasoning };
  const joined = [...parts.values()]
    .map((pieces) => (protocol?.mayResend && isGrowing(pieces) ? pieces.at(-1) : pieces.join("")))
    .join("");
  // A repeat that goes further than the pieces shows that some were never sent.
  const longer = [...repeats.values()].find((repeat) => repeat.length > joined.length && repeat.startsWith(joined));
  return { answer: longer ?? joined, reasoning };
}

function append(pieces: string[], piece: string): string[] {
  pieces.push(piece);
  return pieces;
}

/** A line that says `"done": true` may hold the last piece, or the whole answer again. */
function isRestated(pieces: string[] | undefined, text: string): boolean {
  return pieces !== undefined && text.startsWith(pieces.join(""));
}

/** Whether each piece holds the one before it. Two could do so by chance. */
function isGrowing(pieces: string[]): boolean {
  return new Set(pieces).size > 2 && pieces.every((piece, index) => piece.startsWith(pieces[index - 1] ?? ""));
}

/** A path that leads to the protocol's text, or to one part of it, means all of that text and nothing else. */
function textOf({ json, textPath }: ReadEvent, path: string | null): string | undefined {
  if (textPath === "") return contentText(json);
  if (textPath !== undefined && (path === null || leadsTo(path, textPath))) return contentText(valueAt(json, textPath));
  return path === null ? undefined : answerText(valueAt(json, path));
}

function leadsTo(path: string, textPath: string): boolean {
  return `${textPath}.`.startsWith(`${path}.`) || (path.startsWith(`${textPath}.`) && path.endsWith(".text"));
}

/** Any value as text. A model's list of content parts gives the text that it shows, without its reasoning. */
export function answerText(value: Json | undefined): string | undefined {
  if (value === undefined) return undefined;
  const hasReasoning = objectsIn(value).some(({ type }) => type === "thinking" || type === "reasoning");
  const hasText = objectsIn(value).some(({ type }) => type === "text");
  return hasReasoning && hasText ? contentText(value) : asText(value ?? "");
}

function contentText(content: Json | undefined): string | undefined {
  if (!Array.isArray(content)) return content === undefined ? undefined : asText(content ?? "");
  return content.map(partText).join("");
}

function partText(part: Json): string {
  if (!isJsonObject(part)) return asText(part);
  if (part.parts) return contentText(part.parts) ?? "";
  // Google's ADK marks its reasoning so in A2A.
  const isShown = (part.type ?? "text") === "text" && !part.thought && !valueAt(part, "metadata.adk_thought");
  return isShown && typeof part.text === "string" ? part.text : "";
}
