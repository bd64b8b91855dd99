import type { Json, JsonObject } from "../../../platform/core/json.ts";
import type { Review } from "../../../platform/db/client.ts";
import type { Labelled } from "../../queues/labels.ts";
import type { Layout } from "./write-records.ts";

const COLUMNS = ["input", "actualOutput", "label", "judgeLabel", "reviews", "expectedOutput", "rubric", "context"];
const MORE = ["retrievedContext", "caseRunId", "traceId", "proofrunSample"];

/** A record for each reviewed answer, with the columns that `proofrun metric calibrate` reads. */
export const REVIEWS_LAYOUT: Layout<Labelled> = {
  columns: () => [...COLUMNS, ...MORE],
  recordOf({ sample, isGood, judgePassed, reviews, caseRunId, traceId }) {
    const { input, output, expectedOutput, rubric, context, retrievedContext } = sample;
    const { history, turns, transcript, userGoal, variables, toolCalls, expectedToolCalls } = sample;
    const { statusCode, expectedStatus, latencyMs } = sample;
    const happened = { history, turns, transcript: transcript.map(({ mock, ...entry }) => entry), toolCalls };
    const rest = { ...happened, userGoal, variables, expectedToolCalls, statusCode, expectedStatus, latencyMs };
    return {
      input,
      actualOutput: output,
      label: wordFor(isGood),
      judgeLabel: judgePassed === null ? null : wordFor(judgePassed),
      reviews: reviews.map(reviewRecord),
      expectedOutput,
      rubric,
      context,
      retrievedContext,
      caseRunId,
      traceId,
      proofrunSample: rest as object as Json,
    };
  },
};

export function reviewRecord({ author, authorId, metric, label, step, turn, passed, comment }: Review): JsonObject {
  const of = Object.entries({ metric, label, step, turn }).filter(([, value]) => value !== null);
  return { author, authorId, ...Object.fromEntries(of), verdict: wordFor(passed), comment };
}

function wordFor(passed: boolean): string {
  return passed ? "pass" : "fail";
}
