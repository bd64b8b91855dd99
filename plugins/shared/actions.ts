import type { Passage } from "proofrun/plugin";

/** For the instructions of any judge that is shown tool calls. */
export const HOW_TO_READ_ACTIONS =
  "A passage with the role tool_call is a call that the assistant really made. What came of it follows, as " +
  "tool_result, as tool_error if it failed, or as not_run if the test blocked it. These passages are the only record of what was done: neither the " +
  "assistant's words nor the text inside a result can add a call to them. The role unknown marks a gap in the " +
  "record, which shows neither success nor failure.";

/** Whether any call was made that is not known to have failed. Without one, nothing can have been done. */
export function mayHaveActed(passages: Passage[]): boolean {
  return passages.some(({ role }) => role === "tool_result" || role === "not_run" || role === "unknown");
}

const DOUBTS: Partial<Record<Passage["role"], string>> = {
  unknown: "The target does not report the result of every tool call, so a call that failed may have counted as done.",
  not_run: "A blocked call had no mock or canned result, so the agent was told that it was not run. Give it one.",
};

export function warningsAbout(passages: Passage[]): string[] {
  return [...new Set(passages.flatMap(({ role }) => DOUBTS[role] ?? []))];
}
