import { type HistoryMessage, resultsOf } from "../../../engine/generation/history.ts";
import type { FieldIssue } from "../../../platform/core/errors.ts";
import type { CaseContent } from "./input.ts";

/** What is wrong with what a case sends. */
export function scenarioIssues({ input, turns, user, history, toolMocks }: CaseContent): FieldIssue[] {
  const issues = historyIssues(history);
  const require = (isMet: boolean, field: string, message: string) => isMet || issues.push({ field, message });
  if (turns.length > 0) {
    require(input === "", "input", "A case with turns has no input of its own. Make this its first turn.");
    require(user === null, "user", "A case has either scripted turns or a simulated user. Remove one.");
  } else if (input === "") {
    require(user !== null, "input", "Required.");
  } else {
    require(/\S/.test(input), "input", "Must not be blank.");
  }
  for (const [index, { result, error }] of toolMocks.entries()) {
    require(result === null ||
      error === null, `toolMocks.${index}.error`, "A mock has a result or an error, not both.");
  }
  return issues;
}

/** Models' servers refuse a call with no result, and a result with no call. */
function historyIssues(history: HistoryMessage[]): FieldIssue[] {
  const claimed = new Set<HistoryMessage | undefined>();
  return history.flatMap((message, index): FieldIssue[] => {
    const issue = (field: string, message: string) => [{ field: `history.${index}.${field}`, message }];
    const { role, toolCalls, toolCallId, isError } = message;
    if (toolCalls && role !== "assistant") return issue("toolCalls", "Only an assistant's message has tool calls.");
    if (role === "tool") {
      return claimed.has(message) ? [] : issue("role", "A tool's result must follow the message that holds its call.");
    }
    if (toolCallId || isError) return issue(toolCallId ? "toolCallId" : "isError", "Only a tool's result has this.");
    const results = toolCalls ? resultsOf(history, index) : [];
    for (const result of results) claimed.add(result);
    const unanswered = results.indexOf(undefined);
    if (unanswered < 0) return [];
    return issue(`toolCalls.${unanswered}`, "This call has no result. Follow it with a message whose role is tool.");
  });
}
