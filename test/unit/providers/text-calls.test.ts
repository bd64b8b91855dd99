import { expect, test } from "vitest";
import { hasToolCallAsText } from "../../../server/engine/providers/text-calls.ts";

const names = new Set(["refund"]);

test.each([
  '{"name":"refund","arguments":{}}',
  '{"name": "refund"}',
  'Sure.\n```json\n[{"type": "function", "parameters": {"id": 1}, "name": "refund"}]\n```\nDone.',
  '<tool_call>\n{"name": "invented"',
  "<function=refund>{}</function>",
  '[TOOL_CALLS]refund[ARGS]{"id": 1}',
  '<|python_tag|>refund.call(id="1")',
  "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>refund",
  "<|tool_calls_section_begin|>",
  "<|channel|>commentary to=functions.refund <|message|>{}",
  '<invoke name="refund">',
  "[refund(id=1)]",
  "Thought: I should.\nAction: refund\nAction Input: 1",
])("a call is found in %j", (text) => {
  expect(hasToolCallAsText(text, names)).toBe(true);
  expect(hasToolCallAsText(text, new Set())).toBe(false);
});

test.each([
  "I can refund (in part) your order.",
  "refund",
  '{"name": "Ann", "arguments": ["It is cheap"]}',
  '{"action": "refund", "confidence": 0.9}',
  "Call print(x) to see it.\nprint(x)",
  `${"a".repeat(100_000)}(${"(".repeat(100_000)}`,
])("no call is found in answer %#", (text) => {
  expect(hasToolCallAsText(text, names)).toBe(false);
});
