/**
 * An integer that a double would change, such as a 64-bit id, is held as a string: this mark, then its digits. Unicode
 * keeps the character for a program's own use. Unlike a BigInt, such a string passes unharmed through the database
 * client, other threads and fingerprints. `parseExact` makes them where JSON comes in, and `stringifyExact` writes them
 * as numbers again where it goes out.
 */
const MARK = "\ufdd0";
const HELD = /^\ufdd0(-?[1-9]\d{15,})$/;
const HELD_IN_JSON = /(?<!\\)"\ufdd0(-?[1-9]\d{15,})"(?!:)/g;

/** Written out, because V8 skips ahead in a text for a run of single digits, and does not for `\d{16}`. */
const SIXTEEN_DIGITS = new RegExp("\\d".repeat(16));
const LONG_NUMBER = /(?:^|[\s:,[-])\d{16}/;
const SCHEMA_BOUND = /^(?:m|exclusiveM)(?:in|ax)imum$/;
const TOKEN = /\\.|"|-?\d[\d.eE+-]*/g;

/** `JSON.parse`, except that no integer is rounded. */
export function parseExact(text: string): ReturnType<typeof JSON.parse> {
  const value = JSON.parse(text);
  const marked = markLongIntegers(text);
  return marked === text ? value : JSON.parse(marked);
}

/** `JSON.stringify`, with long integers as the numbers that they are. */
export function stringifyExact(value: unknown, indent?: number): string {
  return unmarkLongIntegers(JSON.stringify(value, null, indent));
}

/** The value of a number as it was written. It is a plain number whenever that prints as the same digits. */
export function exactNumber(written: string): number | string {
  const digits = /^(-?[1-9]\d{15,})(?:\.0+)?$/.exec(written)?.[1];
  return digits === undefined || String(Number(digits)) === digits ? Number(written) : MARK + digits;
}

/** The digits of a long integer. Any other string comes back as it is. */
export function plainText(text: string): string {
  return text.startsWith(MARK) ? text.replace(HELD, "$1") : text;
}

/**
 * For code that knows nothing of the mark, such as a plugin: each long integer becomes a string of its digits. The
 * bound of a JSON Schema, often the largest 64-bit integer, has to be a number and can bear the rounding.
 */
export function withDigitStrings<T>(value: T): T {
  return holdsLongInteger(value) ? (toDigitStrings(value, "") as T) : value;
}

function holdsLongInteger(value: unknown): boolean {
  if (typeof value === "string") return value.startsWith(MARK);
  return isData(value) && Object.values(value).some(holdsLongInteger);
}

function toDigitStrings(value: unknown, key: string): unknown {
  if (typeof value === "string")
    return SCHEMA_BOUND.test(key) && HELD.test(value) ? Number(plainText(value)) : plainText(value);
  if (!isData(value)) return value;
  if (Array.isArray(value)) return value.map((item) => toDigitStrings(item, ""));
  return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, toDigitStrings(child, name)]));
}

function isData(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  return Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Prepares JSON for a library that will call `JSON.parse` itself. */
export function markLongIntegers(json: string): string {
  if (!SIXTEEN_DIGITS.test(json) || !LONG_NUMBER.test(json)) return json;
  let inString = false;
  return json.replace(TOKEN, (token) => {
    if (token === '"') inString = !inString;
    const value = inString || token.length < 16 ? token : exactNumber(token);
    return typeof value === "string" && value !== token ? `"${value}"` : token;
  });
}

/** Finishes JSON that a library wrote with `JSON.stringify`. */
export function unmarkLongIntegers(json: string): string {
  return json?.includes(MARK) ? json.replace(HELD_IN_JSON, "$1") : json;
}
