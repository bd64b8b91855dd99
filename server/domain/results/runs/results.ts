import type { Answer } from "../../../engine/generation/types.ts";
import type { Score } from "../../../engine/judging/types.ts";
import type { FaultInfo } from "../../../platform/core/fault.ts";
import { laterFields } from "../../../platform/core/later-fields.ts";
import type { Warning } from "../../../platform/core/warning.ts";
import { type CaseRun, columnDecoder } from "../../../platform/db/client.ts";

const ANSWER = laterFields<Answer>({ warnings: [], tools: null, logs: [], offeredTools: null, conversation: null });
const SCORE = laterFields<Score>({ label: null });

const decodeScores = columnDecoder<Score[]>((stored) => stored.map(SCORE.upgrade));
const decodeAnswer = columnDecoder<Answer | null>(
  (stored) => stored && { ...ANSWER.upgrade(stored), stepScores: decodeScores(stored.stepScores) },
);
const decodeError = columnDecoder<FaultInfo | null>();
const decodeWarnings = columnDecoder<Warning[] | null>();

export function answerOf(caseRun: Pick<CaseRun, "answer">): Answer | null {
  return decodeAnswer(caseRun.answer);
}

export function scoresOf(caseRun: Pick<CaseRun, "scores">): Score[] {
  return decodeScores(caseRun.scores);
}

export function errorOf(caseRun: Pick<CaseRun, "error">): FaultInfo | null {
  return decodeError(caseRun.error);
}

export function warningsOf(caseRun: Pick<CaseRun, "warnings">): Warning[] {
  return decodeWarnings(caseRun.warnings) ?? [];
}
