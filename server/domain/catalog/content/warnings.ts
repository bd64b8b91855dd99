import { endpointsOf, knownToolsOf, partsOf, testStepsOf } from "../../../engine/generation/inspect.ts";
import { sends } from "../../../engine/generation/template.ts";
import type { Answer, Endpoint, ResolvedTarget } from "../../../engine/generation/types.ts";
import { nearMiss } from "../../../engine/judging/near-miss.ts";
import type { MetricChoice } from "../../../engine/judging/types.ts";
import { distinctWarnings, type Warning } from "../../../platform/core/warning.ts";
import type { Grading } from "./grading.ts";
import type { CaseContent } from "./input.ts";
import { forbiddenBy } from "./merge.ts";

/** How a case is run. */
export interface CaseSetting {
  grading: Grading | null;
  /** All that score it. */
  metrics: MetricChoice[];
  /** Null for a case in a suite that has no target. */
  target: ResolvedTarget | null;
  /** It can show tools that the target's definition does not. */
  answer?: Answer | null;
}

export const HOW_TO_DEMAND_NO_CALLS = "To demand that no tool is called, choose ToolCorrectness with mode: exact.";

/** Any other metric, a plugin's included, is trusted to read the expected output. */
const BLIND_TO_EXPECTED_OUTPUT = new Set([
  "AnswerRelevancy",
  "Bias",
  "Cost",
  "Faithfulness",
  "Hallucination",
  "JsonSchema",
  "Latency",
  "Refusal",
  "Regex",
  "StatusCode",
  "Summarization",
  "ToolCorrectness",
  "Toxicity",
]);

/** What a valid case asks for and will not get. A saved case and each of its case runs report the same. */
export function caseWarnings(content: CaseContent, given: CaseSetting): Warning[] {
  const ofSteps = given.target ? testStepsOf(given.target).flatMap((step) => step.metrics) : [];
  const setting = { ...given, metrics: [...given.metrics, ...ofSteps] };
  return distinctWarnings([
    ...unscored(content, setting),
    ...emptyExpectation(content, setting),
    ...unknownTools(content, setting),
    ...unsent(content, setting),
  ]);
}

export function demandsNoOtherCalls({ name, options }: MetricChoice): boolean {
  return name === "ToolCorrectness" && options.mode === "exact";
}

function unscored(content: CaseContent, { grading, metrics }: CaseSetting): Warning[] {
  const lacks = (metric: string) => !metrics.some(({ name }) => name === metric);
  const isBlind = ({ name, options }: MetricChoice) =>
    BLIND_TO_EXPECTED_OUTPUT.has(name) || (["Contains", "ExactMatch"].includes(name) && "value" in options);
  const ignored = [
    ["tool calls are", "ToolCorrectness", content.expectedToolCalls.length > 0 && lacks("ToolCorrectness")],
    ["status is", "StatusCode", content.expectedStatus !== null && lacks("StatusCode")],
    // A target's own case must have an expected output, whether or not it has a use for one.
    [
      "output is",
      "GEval, Contains or ExactMatch",
      grading && content.expectedOutput !== null && metrics.every(isBlind),
    ],
  ] as const;
  const first =
    grading && grading.rubricType !== "COMPOSITE" ? "Make the suite's rubric type composite, and add" : "Add";
  return ignored
    .filter(([, , isIgnored]) => isIgnored)
    .map(([what, metric]) => ({
      code: "EXPECTATION_UNSCORED",
      message: `The expected ${what} not scored. ${first} ${metric} to the case's metrics.`,
    }));
}

function emptyExpectation(content: CaseContent, { metrics }: CaseSetting): Warning[] {
  const isChosen = content.metrics.some(({ name }) => name === "ToolCorrectness");
  const checksSomething = metrics.some((choice) => demandsNoOtherCalls(choice) || forbiddenBy(choice).length > 0);
  if (!isChosen || checksSomething || content.expectedToolCalls.length > 0) return [];
  const message = `ToolCorrectness is skipped, because no call is expected or forbidden. ${HOW_TO_DEMAND_NO_CALLS}`;
  return [{ code: "EMPTY_EXPECTED_CALLS", message }];
}

function unknownTools(content: CaseContent, { metrics, target, answer }: CaseSetting): Warning[] {
  const named = [
    ...metrics.flatMap(forbiddenBy).map((name) => ({ name, role: "is forbidden" })),
    ...content.expectedToolCalls.map(({ name }) => ({ name, role: "is expected" })),
    ...Object.keys(content.toolResults).map((name) => ({ name, role: "has a canned result" })),
  ];
  if (!target || named.length === 0) return [];
  const known = knownToolsOf(target, answer);
  const real = known ?? answer?.toolCalls?.map(({ name }) => name) ?? [];
  return named.flatMap(({ name, role }) => {
    if (real.includes(name)) return [];
    const meant = nearMiss(name, real);
    // Where only the calls are known, a tool that was not called may well exist.
    if (!known && !meant) return [];
    const problem = known ? "the target has no such tool" : "the target called a tool with nearly that name";
    const advice = meant ? `Did you mean "${meant}"?` : "Correct the name, or remove it.";
    return { code: "UNKNOWN_TOOL", message: `"${name}" ${role}, but ${problem}. ${advice}` };
  });
}

function unsent({ history, toolResults }: CaseContent, { target }: CaseSetting): Warning[] {
  if (!target) return [];
  const messages: string[] = [];
  const first = history.length > 0 ? firstEndpoint(target) : null;
  if (first && !sends(first.bodyTemplate, "history") && !sends(first.bodyTemplate, "messages")) {
    messages.push('The history is never sent. Put "{{messages}}" or "{{history}}" in the body template.');
  }
  const isDelivered = (tool: string) =>
    partsOf(target).some(({ type }) => !["httpAgent", "team", "workflow"].includes(type)) ||
    endpointsOf(target).some(({ bodyTemplate }) => sends(bodyTemplate, `toolResults.${tool}`));
  if (!Object.keys(toolResults).every(isDelivered)) {
    messages.push('A canned tool result is never sent. Put "{{toolResults}}" in the body template.');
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
