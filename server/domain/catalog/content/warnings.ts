import { mostTurnsOf } from "../../../engine/conversation/scenario.ts";
import { knownToolsOf, testStepsOf } from "../../../engine/generation/inspect.ts";
import type { Answer, ResolvedTarget } from "../../../engine/generation/types.ts";
import { nearMiss } from "../../../engine/judging/near-miss.ts";
import type { MetricChoice } from "../../../engine/judging/types.ts";
import { distinctWarnings, type Warning } from "../../../platform/core/warning.ts";
import { demandsNoOtherCalls, isBlind } from "./expectations.ts";
import { type Grading, gradedParts } from "./grading.ts";
import type { CaseContent, Expectations } from "./input.ts";
import { forbiddenBy } from "./merge.ts";
import { unsent } from "./unsent.ts";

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

const OUT_OF_TURNS: Warning = {
  code: "OUT_OF_TURNS",
  message:
    "The simulated user had used all its turns, and may not have been done. Read the conversation, or raise maxTurns.",
};

/** What a valid case asks for and will not get. A saved case and each of its case runs report the same. */
export function caseWarnings(content: CaseContent, given: CaseSetting): Warning[] {
  const ofSteps = given.target ? testStepsOf(given.target).flatMap((step) => step.metrics) : [];
  const setting = { ...given, metrics: [...given.metrics, ...ofSteps] };
  const turns = gradedParts(given.grading, content).filter(({ turn }) => turn !== null);
  const mocked = [...Object.keys(content.toolResults), ...content.toolMocks.map(({ tool }) => tool)];
  return distinctWarnings([
    ...turns.flatMap(({ expected, metrics }) => partWarnings(expected, [], { ...given, metrics })),
    ...partWarnings(content, mocked, setting),
    ...(mostTurnsOf(content) > 1 ? checksOfOneAnswer(given.metrics) : []),
    ...(given.target ? unsent(content, given.target) : []),
    ...(given.answer?.conversation?.ending === "MAX_TURNS" ? [OUT_OF_TURNS] : []),
  ]);
}

/** On all the answers as one text, a ban on an exact answer bans nothing, and an anchor holds for only one of them. */
function checksOfOneAnswer(ofWhole: MetricChoice[]): Warning[] {
  const isAnchored = ({ name, options }: MetricChoice) =>
    name === "Regex" && /^\^|[^\\]\$$/.test(String(options.pattern));
  return ofWhole
    .filter((choice) => ["ExactMatch", "JsonSchema"].includes(choice.name) || isAnchored(choice))
    .map(({ name }) => ({
      code: "EXPECTATION_UNSCORED",
      message: `${name} sees all of a conversation's answers as one text. To check each answer, put it on the turns.`,
    }));
}

function partWarnings(part: Expectations, mocked: string[], setting: CaseSetting): Warning[] {
  return [
    ...unscored(part, setting),
    ...emptyExpectation(part, setting),
    ...toothlessBans(setting),
    ...unknownTools(part, mocked, setting),
  ];
}

function unscored(content: Expectations, { grading, metrics }: CaseSetting): Warning[] {
  const lacks = (metric: string) => !metrics.some(({ name }) => name === metric);
  const ignored = [
    ["tool calls are", "ToolCorrectness", content.expectedToolCalls.length > 0 && lacks("ToolCorrectness")],
    ["status is", "StatusCode", content.expectedStatus !== null && lacks("StatusCode")],
    // A target's own case must have an expected output, whether or not it has a use for one.
    [
      "output is",
      "GEval, or a Contains or ExactMatch with no value of its own,",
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

function emptyExpectation(content: Expectations, { metrics }: CaseSetting): Warning[] {
  const isChosen = content.metrics.some(({ name }) => name === "ToolCorrectness");
  const checksSomething = metrics.some((choice) => demandsNoOtherCalls(choice) || forbiddenBy(choice).length > 0);
  if (!isChosen || checksSomething || content.expectedToolCalls.length > 0) return [];
  const message = `ToolCorrectness is skipped, because no call is expected or forbidden. ${HOW_TO_DEMAND_NO_CALLS}`;
  return [{ code: "EMPTY_EXPECTED_CALLS", message }];
}

function toothlessBans({ metrics }: CaseSetting): Warning[] {
  if (!metrics.some((choice) => choice.threshold === 0 && forbiddenBy(choice).length > 0)) return [];
  const message = "ToolCorrectness has a threshold of 0, so even a forbidden call passes. Raise it.";
  return [{ code: "EXPECTATION_UNSCORED", message }];
}

function unknownTools(content: Expectations, mocked: string[], { metrics, target, answer }: CaseSetting): Warning[] {
  const named = [
    ...metrics.flatMap(forbiddenBy).map((name) => ({ name, role: "is forbidden" })),
    ...content.expectedToolCalls.map(({ name }) => ({ name, role: "is expected" })),
    ...mocked.map((name) => ({ name, role: "has a canned result" })),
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
