import { fingerprint } from "../../../platform/core/json.ts";
import { slugOf, uniqueNames } from "../../../platform/core/slug.ts";
import type { TestCaseInput } from "../../catalog/content/input.ts";

/** What a case is recognised by when its file gives it no key. */
export interface Identity {
  key: string | null;
  /** The name that the file gives, not a derived one. */
  name: string | null;
  input: string;
  /** What else the target is sent. */
  setting: unknown;
}

const NAME_LENGTH = 80;

/** A case's first words, or else its user's goal. The case need not have been checked yet. */
export function openingOf({ input, turns, user }: Partial<TestCaseInput>): string {
  return String(input || turns?.[0]?.input || user?.goal || "");
}

export function identityOf(fields: Partial<TestCaseInput>): Identity {
  const { key = null, name = null, history = [], variables, turns, user } = fields;
  const conversation = [...(turns ?? []).map((turn) => turn.input), ...(user ? [user.goal, user.persona ?? null] : [])];
  return { key, name, input: openingOf(fields), setting: [history, variables, ...conversation] };
}

/**
 * A key for each case that survives editing and reordering the file: its own, else its name, else its prompt. Cases
 * that share a name are told apart by their prompts, then by the rest of what is sent, and last by their order.
 */
export function deriveKeys(cases: Identity[]): { keys: string[]; byOrder: number[] } {
  const byName = cases.map(({ key, name, input }) => key ?? (slugOf(canonical(name ?? "")) || promptKey(input)));
  const byPrompt = refine(byName, cases, ({ name, input }) => (name ? digest(canonical(input)) : null));
  const bySetting = refine(byPrompt, cases, ({ setting }) => digest(setting));
  const unique = uniqueNames(cases.flatMap(({ key }) => key ?? []));
  const keys = bySetting.map((key, index) => cases[index]?.key ?? unique(key));
  return { keys, byOrder: keys.flatMap((key, index) => (key === bySetting[index] ? [] : index)) };
}

/** The start of a text, on one line. */
export function nameFrom(text: string): string {
  const characters = [...text.trim().slice(0, 1000).replace(/\s+/g, " ")];
  if (characters.length <= NAME_LENGTH) return characters.join("");
  return `${characters
    .slice(0, NAME_LENGTH - 1)
    .join("")
    .trimEnd()}…`;
}

function refine(keys: string[], cases: Identity[], suffixOf: (identity: Identity) => string | null): string[] {
  const uses = new Map<string, number>();
  for (const key of keys) uses.set(key, (uses.get(key) ?? 0) + 1);
  return keys.map((key, index) => {
    const identity = cases[index];
    const suffix = identity?.key === null && uses.get(key) !== 1 ? suffixOf(identity) : null;
    return suffix ? `${key}-${suffix}` : key;
  });
}

function promptKey(input: string): string {
  const text = canonical(input);
  return `${slugOf(text.slice(0, 40)) || "case"}-${digest(text)}`;
}

/** Editors change spacing and the composition of accents without anyone meaning to. */
function canonical(text: string): string {
  return text.normalize("NFC").trim().replace(/\s+/g, " ");
}

export function digest(value: unknown): string {
  return Buffer.from(fingerprint(value), "base64url").toString("hex", 0, 5);
}
