import { z } from "zod";
import { invalidField, Refusal } from "./errors.ts";
import { fingerprint } from "./json.ts";

const digests = z.record(z.string(), z.string());

/** Stands for these fields as an editor saw them. It holds a digest of each, so edits of different fields do not clash. */
export function editTokenOf(fields: object): string {
  const entries = Object.entries(fields).map(([field, value]) => [field, digestOf(value)]);
  return Buffer.from(JSON.stringify(Object.fromEntries(entries))).toString("base64url");
}

/**
 * Gives `input` without its `editToken`. If it has one, this refuses to change a field that is no longer as the editor
 * saw it, which would undo someone else's edit. Call it under the lock that the change is made under.
 */
export function withoutConflict(current: object, input: object): Record<string, unknown> {
  const { editToken, ...changes } = input as Record<string, unknown>;
  if (typeof editToken !== "string") return changes;
  const seen = readToken(editToken);
  const stored = new Map(Object.entries(current));
  const clashing = Object.keys(changes).filter((field) => {
    const harmless = [seen[field] ?? digestOf(null), digestOf(changes[field])];
    return changes[field] !== undefined && !harmless.includes(digestOf(stored.get(field)));
  });
  if (clashing.length === 0) return changes;
  throw new Refusal(
    "CONFLICT",
    `Nothing was saved, because someone else has changed ${clashing.join(", ")} since you read it. Read it again.`,
    clashing.map((field) => ({ field, message: "Someone else has changed this in the meantime." })),
  );
}

function digestOf(value: unknown): string {
  return fingerprint(value ?? null);
}

function readToken(token: string): Record<string, string> {
  try {
    return digests.parse(JSON.parse(Buffer.from(token, "base64url").toString()));
  } catch {
    throw invalidField("editToken", "Must be the editToken that was read with what is being changed.");
  }
}
