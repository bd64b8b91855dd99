import { mostTurnsOf } from "../../../engine/conversation/scenario.ts";
import { codeAgentsOf, endpointsOf, partsOf } from "../../../engine/generation/inspect.ts";
import { sends } from "../../../engine/generation/template.ts";
import type { Endpoint, ResolvedTarget } from "../../../engine/generation/types.ts";
import type { Warning } from "../../../platform/core/warning.ts";
import type { CaseContent } from "./input.ts";

/** The parts of a case that cannot reach its target. */
export function unsent(content: CaseContent, target: ResolvedTarget): Warning[] {
  const { history, toolResults, toolMocks } = content;
  const messages: string[] = [];
  const first = firstEndpoint(target);
  if (first && !sends(first.bodyTemplate, "history") && !sends(first.bodyTemplate, "messages")) {
    if (history.length > 0) {
      messages.push('The history is never sent. Put "{{messages}}" or "{{history}}" in the body template.');
    }
    if (mostTurnsOf(content) > 1 && !sends(first.bodyTemplate, "threadId")) {
      messages.push('The earlier turns are never sent. Put "{{messages}}" or "{{threadId}}" in the body template.');
    }
  }

  const hasPart = (type: string) => partsOf(target).some((part) => part.type === type);
  const inTemplate = (path: string) => endpointsOf(target).some(({ bodyTemplate }) => sends(bodyTemplate, path));
  const isDelivered = (tool: string) =>
    hasPart("modelAgent") || hasPart("codeAgent") || inTemplate(`toolResults.${tool}`);
  if (!Object.keys(toolResults).every(isDelivered)) {
    messages.push('A canned tool result is never sent. Put "{{toolResults}}" in the body template.');
  }
  const inCode = codeAgentsOf(target).map(({ code }) => code);
  if (
    toolMocks.length > 0 &&
    !hasPart("modelAgent") &&
    !inCode.some(({ guard }) => guard) &&
    !inTemplate("toolMocks")
  ) {
    messages.push(
      inCode.length > 0
        ? "Tool mocks reach an agent in code only through the guard, and one behind a URL only through its body template."
        : 'Proofrun cannot answer the tool calls of an agent behind a URL. Put "{{toolMocks}}" in the body template, and have the agent use them.',
    );
  }
  return messages.map((message) => ({ code: "NOT_SENT", message }));
}

/** The URL that gets the case's own prompt, if a URL does. */
function firstEndpoint(target: ResolvedTarget): Endpoint | null {
  if (target.type === "httpAgent") return target.endpoint;
  const step = target.type === "workflow" ? target.steps.find(({ type }) => type !== "test") : undefined;
  if (step?.type === "target") return firstEndpoint(step.target);
  return step?.type === "http" ? step.endpoint : null;
}
