import type { Conversation } from "../../../engine/generation/conversation.ts";
import type { Answer } from "../../../engine/generation/types.ts";
import type { Score } from "../../../engine/judging/types.ts";
import type { FaultInfo } from "../../../platform/core/fault.ts";
import type { JsonObject } from "../../../platform/core/json.ts";
import type { Review } from "../../../platform/db/client.ts";
import type { CaseContent } from "../../catalog/content/input.ts";
import type { FileFormat } from "./formats/file-formats.ts";
import { isTable, type Layout } from "./write-records.ts";
import { reviewRecord } from "./write-reviews.ts";

/** One trial of one case. */
export interface CaseResult {
  key: string;
  name: string;
  tags: string[];
  trial: number;
  status: string;
  content: Pick<CaseContent, "input" | "expectedOutput">;
  answer: Pick<Answer, "output" | "toolCalls" | "statusCode" | "latencyMs" | "usage" | "conversation"> | null;
  scores: Score[];
  error: FaultInfo | null;
  reviews?: Review[];
}

const COLUMNS = ["key", "name", "trial", "status", "input", "expectedOutput", "actualOutput", "error", "errorCode"];
const MEASURES = ["toolCalls", "statusCode", "latencyMs", "inputTokens", "outputTokens", "cost", "tags"];
const CONVERSATION = ["turns", "ending", "userCost"];

/** A record for each case run. Its scores are a list, or in a table a few columns for each metric. */
export function resultsLayout(format: FileFormat): Layout<CaseResult> {
  const scoreColumns = new Set<string>();
  let hasConversations = false;
  let hasReviews = false;
  return {
    recordOf(result) {
      hasConversations ||= Boolean(result.answer?.conversation);
      hasReviews ||= Boolean(result.reviews);
      if (!isTable(format)) return { ...recordOf(result), scores: result.scores.map(scoreRecord) };
      const cells = result.scores.flatMap(scoreCells);
      for (const [column] of cells) scoreColumns.add(column);
      return { ...recordOf(result), ...Object.fromEntries(cells) };
    },
    columns: () => [
      ...COLUMNS,
      ...scoreColumns,
      ...MEASURES,
      ...(hasConversations ? CONVERSATION : []),
      ...(hasReviews ? ["reviews"] : []),
    ],
  };
}

function recordOf({ key, name, tags, trial, status, content, answer, error, reviews }: CaseResult): JsonObject {
  return {
    key,
    name,
    trial,
    status,
    input: content.input,
    expectedOutput: content.expectedOutput,
    actualOutput: answer?.output ?? null,
    error: error?.message ?? null,
    errorCode: error?.code ?? null,
    toolCalls: answer?.toolCalls?.map((call) => ({ ...call })) ?? null,
    statusCode: answer?.statusCode ?? null,
    latencyMs: answer?.latencyMs ?? null,
    inputTokens: answer?.usage.inputTokens ?? null,
    outputTokens: answer?.usage.outputTokens ?? null,
    cost: answer?.usage.cost ?? null,
    tags,
    ...(answer?.conversation && conversationRecord(answer.conversation)),
    ...(reviews && { reviews: reviews.map(reviewRecord) }),
  };
}

function conversationRecord({ turns, ending, userUsage }: Conversation): JsonObject {
  return {
    turns: turns.map(({ input, output, toolCalls }) => ({
      input,
      output,
      toolCalls: toolCalls?.map((call) => ({ ...call })) ?? null,
    })),
    ending,
    userCost: userUsage.cost,
  };
}

function scoreRecord(score: Score): JsonObject {
  const scored = score.status === "SCORED";
  return {
    metric: score.metric,
    ...(score.label && { label: score.label }),
    step: score.step,
    ...(score.turn && { turn: score.turn }),
    status: scored ? (score.passed ? "PASSED" : "FAILED") : score.status,
    score: scored ? score.value : null,
    threshold: score.threshold,
    reason: score.status === "ERRORED" ? score.error.message : score.reason,
  };
}

function scoreCells(score: Score): [string, JsonObject[string]][] {
  const { metric: _metric, label: _label, step: _step, turn: _turn, ...cells } = scoreRecord(score);
  const title = [score.turn && `Turn ${score.turn}`, score.step, score.metric, score.label].filter(Boolean).join(": ");
  return Object.entries(cells).map(([name, value]) => [`${title} ${name}`, value]);
}
