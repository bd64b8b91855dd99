import { invalidInput, Refusal } from "../../../platform/core/errors.ts";

/** The fields whose names differ by more than their case, from REST's name to the concepts'. */
const RENAMED = new Map([
  ["input_prompt", "input"],
  ["model_id", "judgeModelId"],
  ["workflow_target_id", "targetId"],
]);
const RENAMED_BACK = new Map([...RENAMED].map(([rest, concept]) => [concept, rest]));

/** The same values, under the names that the concepts know them by. What is inside a value stays as it is. */
export function conceptFields(fields: object): Record<string, unknown> {
  const rename = (name: string) => RENAMED.get(name) ?? name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [rename(name), value]));
}

type SnakeCase<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `_${Lowercase<First>}`}${SnakeCase<Rest>}`
  : Name;
type RestName<Name> = Name extends "input"
  ? "input_prompt"
  : Name extends "judgeModelId"
    ? "model_id"
    : SnakeCase<Name>;
type RestFields<Fields> = { [Name in keyof Fields as RestName<Name>]: Fields[Name] };

/** The other way: a concept's values, or their schemas, under REST's names. */
export function restFields<Fields extends object>(fields: Fields): RestFields<Fields> {
  const entries = Object.entries(fields).map(([name, value]) => [restName(name), value]);
  return Object.fromEntries(entries);
}

function restName(name: string): string {
  return RENAMED_BACK.get(name) ?? snakeCase(name);
}

/** Has a concept's refusal name the fields as the caller sent them. */
export function inRestNames<T>(work: Promise<T>): Promise<T> {
  const inConversation = /(?<=^(?:turns|history)\.\d+\.|^user\.)[^.]+/;
  const inVariant = /(?<=^variants\.\d+\.)[^.]+/;
  return renamingIssues(work, (field) =>
    field
      .replace(/^\w+(?=\.|$)/, restName)
      .replace(inConversation, snakeCase)
      .replace(inVariant, restName),
  );
}

export function renamingIssues<T>(work: Promise<T>, rename: (field: string) => string): Promise<T> {
  return work.catch((error) => {
    if (!(error instanceof Refusal) || error.issues.length === 0) throw error;
    throw invalidInput(error.issues.map(({ field, message }) => ({ field: rename(field), message })));
  });
}

export function lowerCase<T extends string>(value: T): Lowercase<T> {
  return value.toLowerCase() as Lowercase<T>;
}

export function upperCase<T extends string>(value: T): Uppercase<T> {
  return value.toUpperCase() as Uppercase<T>;
}

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, "_$&").toLowerCase();
}
