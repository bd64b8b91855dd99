import { isJsonObject, type Json, type JsonObject } from "../../platform/core/json.ts";
import type { ItemsQuestion, Rating, RatingQuestion, Verdict } from "./plugin.ts";
import { buildPrompt, type JudgePrompt } from "./prompt.ts";
import { quote } from "./reasons.ts";
import type { Reading } from "./reply.ts";

/** One call's worth of asking: what to send, and how to read what comes back. */
export interface Question<T> {
  prompt: JudgePrompt;
  schema: JsonObject;
  read(reply: JsonObject): Reading<T>;
}

const ITEMS_PER_CALL = 25;
const TOP_RATING = 10;
/** "9", "9.0" or "9/10". */
const QUOTED_RATING = /^\s*(\d+(?:\.0)?)\s*(?:\/\s*10\s*)?$/;

const RATING_SCHEMA = strictObject({
  reason: { type: "string" },
  // An enum as well as bounds, since servers that constrain decoding do not all enforce bounds.
  score: { type: "integer", minimum: 0, maximum: TOP_RATING, enum: [...Array(TOP_RATING + 1).keys()] },
});

export function ratingQuestion({ instructions, material = {} }: RatingQuestion): Question<Rating> {
  const shape = `Reply with one JSON object only: {"reason": "<one to three sentences>", "score": <integer, 0 to 10>}`;
  return {
    prompt: buildPrompt(`${instructions}\n\n${shape}`, material, []),
    schema: RATING_SCHEMA,
    read({ reason, score: given, ...unasked }) {
      const score = typeof given === "string" ? Number(QUOTED_RATING.exec(given)?.[1]) : given;
      if (typeof score !== "number" || !Number.isInteger(score) || score < 0 || score > TOP_RATING) {
        return { problem: `"score" must be an integer from 0 to ${TOP_RATING}, and was ${shown(given)}` };
      }
      if (holdsVerdict(unasked)) return { problem: "it gives a second score" };
      return typeof reason === "string" ? { value: { score, reason } } : { problem: `"reason" must be text` };
    },
  };
}

/** As many questions as the list takes. Each numbers its items from 1. */
export function itemsQuestions<Label extends string>(question: ItemsQuestion<Label>): Question<Verdict<Label>[]>[] {
  const { items, material } = question;
  return Array.from({ length: Math.ceil(items.length / ITEMS_PER_CALL) }, (_, call) => {
    const start = call * ITEMS_PER_CALL;
    return itemsQuestion({
      ...question,
      // The first item of a later call may lean on the one before it, as with "It also ...".
      material: { ...material, text_before_items: items[start - 1] ?? null },
      items: items.slice(start, start + ITEMS_PER_CALL),
    });
  });
}

function itemsQuestion<Label extends string>(question: ItemsQuestion<Label>): Question<Verdict<Label>[]> {
  const { instructions, verdicts, material = {}, items } = question;
  const labels = Object.keys(verdicts) as Label[];
  const definitions = labels.map((label) => `- ${label}: ${verdicts[label]}`).join("\n");
  const keys = items.length === 1 ? `the one key "1"` : `a key for every item, "1" to "${items.length}"`;
  const shape = `Reply with one JSON object only, with ${keys}: {"1": {"reason": "<one sentence>", "verdict": "<verdict>"}}`;
  const entry = strictObject({ reason: { type: "string" }, verdict: { type: "string", enum: labels } });
  return {
    prompt: buildPrompt(`${instructions}\n\nVerdicts:\n${definitions}\n\n${shape}`, material, items),
    schema: strictObject(Object.fromEntries(items.map((_, index) => [index + 1, entry]))),
    read: (reply) => readVerdicts(reply, question, labels),
  };
}

function readVerdicts<Label extends string>(
  reply: JsonObject,
  { items, faults }: ItemsQuestion<Label>,
  labels: Label[],
): Reading<Verdict<Label>[]> {
  const verdicts: Verdict<Label>[] = [];
  for (const [index, text] of items.entries()) {
    const key = `"${index + 1}"`;
    const entry = reply[index + 1];
    if (!isJsonObject(entry)) return { problem: `item ${key} needs an object with a reason and a verdict` };
    const { reason, verdict: given, ...unasked } = entry;
    const verdict = typeof given === "string" ? labelMeant(given, labels) : undefined;
    if (verdict === undefined) {
      return { problem: `the verdict of item ${key} must be one of ${labels.join(", ")}, and was ${shown(given)}` };
    }
    if (typeof reason !== "string") return { problem: `the reason of item ${key} must be text` };
    if (holdsVerdict(unasked)) return { problem: `it gives item ${key} a second verdict` };
    verdicts.push({ text, verdict, reason, faulted: faults.includes(verdict) });
  }
  // A spare number means that the judge counted differently, so no verdict can be trusted to be on its item.
  if (Object.keys(reply).filter((key) => /^\d+$/.test(key)).length > items.length) {
    return { problem: `it has verdicts for items other than 1 to ${items.length}` };
  }
  return { value: verdicts };
}

/** A label as it stands comes first, since a plugin's labels may differ only in punctuation, as "A" and "A*" do. */
function labelMeant<Label extends string>(given: string, labels: Label[]): Label | undefined {
  const named = (text: string) => labels.find((label) => normalised(label) === normalised(text));
  return named(given) ?? named(given.replace(/[*`"']|[.!。]\s*$/g, "").replace(/\b-\b/g, " "));
}

/** Whether keys that were not asked for, such as "final_score", may overrule the one that was. */
function holdsVerdict(unasked: JsonObject): boolean {
  return /[{,]"(?:[a-z]+[ _]?)?(?:score|rating|grade|verdict)":/i.test(JSON.stringify(unasked));
}

function normalised(label: string): string {
  return label.trim().toLowerCase().replace(/\s+/g, "_");
}

function shown(value: Json | undefined): string {
  if (value === undefined) return "missing";
  if (typeof value === "string") return quote(value);
  return typeof value === "object" && value !== null ? "an object or a list" : String(value);
}

function strictObject(properties: JsonObject): JsonObject {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}
