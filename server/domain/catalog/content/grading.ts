import { isConversation } from "../../../engine/conversation/scenario.ts";
import { defaultChoice } from "../../../engine/judging/choice.ts";
import type { MetricChoice } from "../../../engine/judging/types.ts";
import { columnDecoder, type RubricType, type Suite } from "../../../platform/db/client.ts";
import { sharedWithTurn, sharedWithWhole } from "./conversation-grading.ts";
import { demandsNoOtherCalls, hasOwnRubric, isBlind } from "./expectations.ts";
import type { CaseContent, Expectations } from "./input.ts";
import { mergeChoices, setApart } from "./merge.ts";
import { hashedChoices, upgradeChoices } from "./stored.ts";

/** How a suite has its cases graded. */
export interface Grading {
  rubricType: RubricType;
  metrics: MetricChoice[];
}

/** The one metric of each rubric type that has only one. */
export const SOLE_METRIC: Record<Exclude<RubricType, "COMPOSITE">, string> = {
  EXACT_MATCH: "ExactMatch",
  STATUS_CODE: "StatusCode",
  LLM_JUDGE: "GEval",
};

const decodeMetrics = columnDecoder(upgradeChoices);

export function gradingOf(suite: Pick<Suite, "rubricType" | "metrics">): Grading {
  return { rubricType: suite.rubricType, metrics: decodeMetrics(suite.metrics) };
}

/** A way of grading as any fingerprint covers it. */
export function hashedGrading({ rubricType, metrics }: Grading): object {
  return { rubricType, metrics: hashedChoices(metrics) };
}

/** A turn of a case, or the whole of it, with all that scores it. */
export interface GradedPart {
  /** Counts from 1. Null for the whole. */
  turn: number | null;
  expected: Expectations;
  metrics: MetricChoice[];
}

/** Each scripted turn, and last the whole. A turn with no context of its own has the case's. */
export function gradedParts(grading: Grading | null, content: CaseContent): GradedPart[] {
  const turns = content.turns.map((turn, index) => ({
    turn: index + 1,
    expected: turn.context.length > 0 ? turn : { ...turn, context: content.context },
    metrics: inConversation(grading, sharedWithTurn(suiteMetrics(grading), turn), turn),
  }));
  const metrics = metricsFor(grading, content);
  // Where the whole allows no other calls, those that its turns expect are not other calls.
  const allowsOnlyTurns = content.expectedToolCalls.length === 0 && metrics.some(demandsNoOtherCalls);
  const ofTurns = content.turns.flatMap(({ expectedToolCalls }) => expectedToolCalls);
  return [
    ...turns,
    { turn: null, expected: allowsOnlyTurns ? { ...content, expectedToolCalls: ofTurns } : content, metrics },
  ];
}

/**
 * The metrics that score a case as a whole. In a composite suite, a case that chooses none of its own also gets those
 * that its expected tool calls and status call for. One that does choose has had its say, and `caseWarnings` tells what it left out.
 */
export function metricsFor(grading: Grading | null, content: CaseContent): MetricChoice[] {
  if (isConversation(content)) return inConversation(grading, sharedWithWhole(suiteMetrics(grading), content), content);
  if (!grading) return content.metrics;
  const chosen = mergeChoices(grading.metrics, content);
  if (grading.rubricType !== "COMPOSITE") return chosen.length > 0 ? chosen : suiteMetrics(grading);
  if (content.metrics.length > 0) return chosen;
  return withImplied(
    chosen,
    content,
    chosen.every(hasOwnRubric) && (content.expectedOutput !== null || content.rubric !== null),
  );
}

/** Every expectation in a conversation gets a metric, unless the suite's rubric type allows only one. */
function inConversation(grading: Grading | null, shared: MetricChoice[], part: Expectations): MetricChoice[] {
  const chosen = mergeChoices(shared, part);
  if (grading && grading.rubricType !== "COMPOSITE") return chosen;
  return withImplied(chosen, part, part.rubric !== null || (part.expectedOutput !== null && chosen.every(isBlind)));
}

function withImplied(chosen: MetricChoice[], part: Expectations, needsGEval: boolean): MetricChoice[] {
  const expected = {
    StatusCode: part.expectedStatus !== null,
    ToolCorrectness: part.expectedToolCalls.length > 0,
    GEval: needsGEval,
  };
  const implied = Object.entries(expected).filter(
    ([metric, isExpected]) => isExpected && !chosen.some((choice) => choice.name === metric && !hasOwnRubric(choice)),
  );
  return [...chosen, ...implied.map(([name]) => setApart(defaultChoice(name), chosen))];
}

function suiteMetrics(grading: Grading | null): MetricChoice[] {
  if (!grading) return [];
  const { rubricType, metrics } = grading;
  return rubricType === "COMPOSITE" || metrics.length > 0 ? metrics : [defaultChoice(SOLE_METRIC[rubricType])];
}
