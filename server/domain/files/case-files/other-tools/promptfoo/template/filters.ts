import { isJsonObject, type Json } from "../../../../../../platform/core/json.ts";
import { asText } from "../../../../../../platform/core/json-path.ts";
import { LIMITS } from "../../../../../../platform/core/limits.ts";
import { parseExact, stringifyExact } from "../../../../../../platform/core/long-integers.ts";
import { BadValue } from "../../../fields/values.ts";
import type { Value } from "./syntax.ts";

type Filter = (value: Value, ...args: Value[]) => Value;

/** As Nunjucks prints a value, except that an object is JSON and not "[object Object]". */
export function printed(value: Value): string {
  return Array.isArray(value) && value.every((item) => !isJsonObject(item))
    ? value.map(printed).join()
    : asText(value ?? "");
}

/** Only a value's own data can be reached: never a method, a prototype or a constructor. */
export function member(value: Value, key: Value): Value {
  const name = printed(key);
  return value != null && Object.hasOwn(Object(value), name) ? Reflect.get(Object(value), name) : undefined;
}

export function itemsOf(value: Value): Json[] {
  if (isJsonObject(value)) return Object.entries(value);
  return typeof value === "string" || Array.isArray(value) ? [...value] : [];
}

const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1).toLowerCase();
const orElse: Filter = (value, fallback, ifFalsy) => (value === undefined || (ifFalsy && !value) ? fallback : value);

/** Nunjucks's filters for text and lists, and promptfoo's `load`. */
export const FILTERS: ReadonlyMap<string, Filter> = new Map(
  Object.entries<Filter>({
    capitalize: (value) => capitalized(printed(value)),
    d: orElse,
    default: orElse,
    dump: (value, indent) => stringifyExact(value, Number(indent ?? 0)),
    first: (value) => itemsOf(value)[0],
    float: (value, fallback) => numberOr(Number.parseFloat(printed(value)), fallback),
    int: (value, fallback) => numberOr(Number.parseInt(printed(value), 10), fallback),
    join(value, separator, key) {
      const texts = itemsOf(value).map((item) => printed(key ? member(item, key) : item));
      return joined(texts, printed(separator));
    },
    last: (value) => itemsOf(value).at(-1),
    length: (value) => (typeof value === "string" ? value : itemsOf(value)).length,
    load(value) {
      try {
        return parseExact(printed(value));
      } catch {
        throw new BadValue("loads a value that is not JSON");
      }
    },
    lower: (value) => printed(value).toLowerCase(),
    replace(value, old, replacement, count) {
      if (count !== undefined) throw new BadValue("gives replace a count");
      return joined(printed(value).split(printed(old)), printed(replacement));
    },
    safe: (value) => value,
    string: printed,
    title: (value) => printed(value).split(" ").map(capitalized).join(" "),
    trim: (value) => printed(value).trim(),
    upper: (value) => printed(value).toUpperCase(),
  }),
);

function numberOr(number: number, fallback: Value): Value {
  return Number.isNaN(number) ? fallback : number;
}

/** The one step that can multiply a text's length, so it is checked before the text is made. */
function joined(texts: string[], separator: string): string {
  if (texts.length * separator.length > LIMITS.textLength) throw new BadValue("makes a text that is too long");
  return texts.join(separator);
}
