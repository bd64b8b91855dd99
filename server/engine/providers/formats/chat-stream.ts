import { isJsonObject, type Json, type JsonObject } from "../../../platform/core/json.ts";
import { objectIn, objectsIn } from "./fields.ts";

/** Text in these fields comes in pieces. Any other field comes whole, and some servers repeat it in every chunk. */
const IN_PIECES = new Set(["content", "refusal", "reasoning", "reasoning_content", "arguments", "text", "summary"]);

/** Joins the chunks of a completion. It has ended once every choice has a finish reason. */
export function assembleChat(events: JsonObject[]): JsonObject | null {
  const failed = events.find((event) => event.error || event.object === "error");
  if (failed) return failed;

  const body: JsonObject = {};
  const choices = new Map<Json, JsonObject>();
  for (const { choices: pieces, ...rest } of events) {
    merge(body, rest);
    for (const { delta, logprobs: _, ...piece } of objectsIn(pieces)) {
      const choice = choices.get(piece.index ?? 0) ?? { message: { role: "assistant", content: null } };
      choices.set(piece.index ?? 0, merge(choice, { ...piece, message: objectIn(delta) }));
    }
  }
  const whole = [...choices.values()];
  if (whole.length === 0 || !whole.every((choice) => choice.finish_reason)) return null;
  return { ...body, object: "chat.completion", choices: whole };
}

/** Adds a piece to `whole`, which shares no object with it afterwards. */
function merge(whole: JsonObject, piece: JsonObject): JsonObject {
  for (const [field, value] of Object.entries(piece)) {
    if (field === "__proto__") continue;
    const known = whole[field];
    if (Array.isArray(value)) whole[field] = mergeList(field, listOf(known), value);
    else if (isJsonObject(value)) whole[field] = merge(Object.hasOwn(whole, field) ? objectIn(known) : {}, value);
    else if (value === null || value === "") whole[field] = known ?? value;
    else if (!IN_PIECES.has(field) || typeof value !== "string") whole[field] = value;
    // Mistral sends its thinking as parts, and then its answer as plain text.
    else if (Array.isArray(known)) known.push({ type: "text", text: value });
    else whole[field] = (typeof known === "string" ? known : "") + value;
  }
  return whole;
}

function listOf(known: Json | undefined): Json[] {
  if (Array.isArray(known)) return known;
  return known && typeof known === "string" ? [{ type: "text", text: known }] : [];
}

function mergeList(field: string, list: Json[], pieces: Json[]): Json[] {
  for (const piece of pieces) {
    const begun = isJsonObject(piece) && list.findLast((entry) => continues(field, objectIn(entry), piece));
    if (isJsonObject(piece) && isJsonObject(begun)) merge(begun, piece);
    else list.push(structuredClone(piece));
  }
  return list;
}

function continues(field: string, entry: JsonObject, piece: JsonObject): boolean {
  if (entry.index !== piece.index && piece.index !== undefined) return false;
  if (field === "reasoning_details") return entry.type === piece.type && piece.type !== "reasoning.encrypted";
  if (field !== "tool_calls") return false;
  // Gemini gives every call the same index, or none, so only a new id or a second name shows that another has begun.
  const [name, nameSoFar] = [objectIn(piece.function).name, objectIn(entry.function).name];
  if (name && nameSoFar && name !== nameSoFar) return false;
  if (piece.id) return piece.id === entry.id || !entry.id;
  return !(name && nameSoFar && /}\s*$/.test(argumentsSoFar(entry)));
}

function argumentsSoFar(call: JsonObject): string {
  return String(objectIn(call.function).arguments).slice(-20);
}
