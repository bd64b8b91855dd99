import { expect, test } from "vitest";
import { splitReasoning } from "../../../server/engine/providers/reasoning.ts";

test.each([
  ["no block", " Paris. ", " Paris. ", null],
  ["a block", "<think>{a}</think>\n\nParis.", "Paris.", "{a}"],
  ["an empty block", "<think>\n</think>Paris.", "Paris.", null],
  ["two blocks", "<think>a</think> <THINKING>b</THINKING>Paris.", "Paris.", "a\n\nb"],
  ["only the closing tag", "Let me see.</think>Paris.", "Paris.", "Let me see."],
  ["a block that never closes", "<think>Let me", "", "Let me"],
  ["Magistral's marks", "[THINK]a[/THINK]Paris.", "Paris.", "a"],
  ["Kimi's marks", "◁think▷a◁/think▷Paris.", "Paris.", "a"],
  ["Gemini's tag", "<thought>a</thought>Paris.", "Paris.", "a"],
  ["only Seed's closing tag", "a</seed:think>Paris.", "Paris.", "a"],
  ["Gemma's channel", "<|channel>thought\na<channel|>Paris.", "Paris.", "a"],
  [
    "gpt-oss's channels",
    "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>Paris.",
    "Paris.",
    "a",
  ],
  ["an answer about the tags", "Write <think>x</think> first.", "Write <think>x</think> first.", null],
])("reasoning is split from a reply with %s", (_, content, answer, reasoning) => {
  expect(splitReasoning(content)).toEqual({ answer, reasoning });
});
