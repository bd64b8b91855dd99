import { expect, test } from "vitest";
import { splitReasoning } from "../../../server/engine/providers/reasoning.ts";

test.each([
  ["no block", " Paris. ", " Paris. ", null],
  ["a block", "<think>{a}</think>\n\nParis.", "Paris.", "{a}"],
  ["an empty block", "<think>\n</think>Paris.", "Paris.", null],
  ["two blocks", "<think>a</think> <THINKING>b</THINKING>Paris.", "Paris.", "a\n\nb"],
  ["only the closing tag", "Let me see.</think>Paris.", "Paris.", "Let me see."],
  ["a block that never closes", "<think>Let me", "", "Let me"],
  ["an answer about the tags", "Write <think>x</think> first.", "Write <think>x</think> first.", null],
])("reasoning is split from a reply with %s", (_, content, answer, reasoning) => {
  expect(splitReasoning(content)).toEqual({ answer, reasoning });
});
