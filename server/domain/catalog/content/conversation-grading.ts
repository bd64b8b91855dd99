import { isSameChoice } from "../../../engine/judging/choice.ts";
import type { MetricChoice } from "../../../engine/judging/types.ts";
import type { CaseContent, Expectations } from "./input.ts";

/** What each of these metrics compares an answer with, unless its options give that. */
const COMPARES_WITH: Record<string, (keyof Expectations)[]> = {
  Contains: ["expectedOutput"],
  ContextualPrecision: ["expectedOutput"],
  ContextualRecall: ["expectedOutput"],
  ExactMatch: ["expectedOutput"],
  GEval: ["expectedOutput", "rubric"],
  Number: ["expectedOutput"],
  StatusCode: ["expectedStatus"],
};

/** Those of a suite's metrics that score a turn: the ones that it has an expectation for, or chooses again. */
export function sharedWithTurn(ofSuite: MetricChoice[], turn: Expectations): MetricChoice[] {
  const expectsCalls = turn.expectedToolCalls.length > 0;
  return ofSuite.filter(
    (choice) =>
      isGivenExpectation(choice, turn) ||
      (choice.name === "ToolCorrectness" && expectsCalls) ||
      turn.metrics.some((own) => isSameChoice(own, choice)),
  );
}

/** A suite's metric scores the whole conversation, unless only turns have what it compares with. */
export function sharedWithWhole(ofSuite: MetricChoice[], content: CaseContent): MetricChoice[] {
  return ofSuite.filter(
    (choice) => isGivenExpectation(choice, content) || !content.turns.some((turn) => isGivenExpectation(choice, turn)),
  );
}

function isGivenExpectation({ name, options }: MetricChoice, part: Expectations): boolean {
  if ("value" in options || "rubric" in options || !Object.hasOwn(COMPARES_WITH, name)) return false;
  return COMPARES_WITH[name]?.some((field) => part[field] !== null) ?? false;
}
