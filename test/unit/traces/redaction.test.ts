import { expect, test } from "vitest";
import { redactor, withinTime } from "../../../server/engine/traces/redact.ts";

const redact = redactor(["José", "\\b\\d{16}\\b", '"pin":\\s*"\\w+"', "x*"]);

test.each([
  ["I am JOSÉ.", "I am [redacted]."],
  ['{"name": "Jos\\u00e9"}', '{"name":"[redacted]"}'],
  ['{"note": "card:\\n4111111111111111"}', '{"note":"card:\\n[redacted]"}'],
  ['{"card": 4111111111111111, "id": 12345678901234567891}', '{"card":"[redacted]","id":12345678901234567891}'],
  ['["{\\"name\\": \\"Jos\\\\u00e9\\"}"]', '["{\\"name\\":\\"[redacted]\\"}"]'],
  ['{"pin": "1234"}', "{[redacted]}"],
  ['{ "order":  7 }', '{ "order":  7 }'],
])("%s is stored as %s", (text, stored) => {
  expect(redact(text)).toBe(stored);
});

test("a pattern that would never end is interrupted", () => {
  expect(withinTime(20, () => redactor(["^(a+)+$"])(`${"a".repeat(60)}!`))).toBeUndefined();
  expect(withinTime(10_000, () => redact("José"))).toBe("[redacted]");
});
