import fc from "fast-check";
import { expect, test } from "vitest";
import { parseExact, stringifyExact, withDigitStrings } from "../../server/platform/core/long-integers.ts";

const seeded = { seed: 53, numRuns: 300 };

test("any integer is written back as it was read, beside any text, and differs from the next", () => {
  const text = fc.array(fc.constantFrom('"', "\\", " ", ":", "9007199254740993")).map((parts) => parts.join(""));
  const property = fc.property(fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n }), text, (integer, beside) => {
    const json = `{${JSON.stringify(beside)}:[${integer},${JSON.stringify(beside)}]}`;
    expect(stringifyExact(parseExact(json))).toBe(json);
    expect(parseExact(`${integer}`)).not.toBe(parseExact(`${integer + 1n}`));
  });
  fc.assert(property, seeded);
});

test("what a double holds is read as JSON.parse reads it", () => {
  const json =
    '[9007199254740992, 10000000000000000, 0.12345678901234567, 1e300, 1234567890123456, "9007199254740993"]';
  expect(parseExact(json)).toEqual(JSON.parse(json));
  expect(() => parseExact("{9007199254740993: 1}")).toThrow(SyntaxError);
});

test("a plugin gets digits, and a schema's bound stays a number", () => {
  const options = parseExact('{"value": [9007199254740993], "schema": {"maximum": 9223372036854775807}}');
  expect(withDigitStrings(options)).toEqual({ value: ["9007199254740993"], schema: { maximum: 2 ** 63 } });
});
