import type { FaultCode, FaultInfo } from "../../platform/core/fault.ts";
import { addUsage, NO_USAGE, type Usage } from "../../platform/core/usage.ts";
import { areaUnderCurve, bestThreshold, cohensKappa, type LabelledScore } from "../statistics/agreement.ts";
import type { Score } from "./types.ts";

/** One metric's score for an answer that is known to be good or bad. */
export interface Judged {
  /** Where the answer came from, such as "row 3". */
  place: string;
  good: boolean;
  score: Score;
}

/** How passing at one threshold compares with the labels. */
export interface Agreement {
  threshold: number;
  accuracy: number | null;
  kappa: number | null;
  falsePasses: number;
  falseFails: number;
}

/** Errored and skipped answers are counted, and left out of every figure: they say nothing about agreement. */
export interface Calibration extends Agreement {
  total: number;
  scored: number;
  skipped: number;
  errored: number;
  auc: number | null;
  best: Agreement | null;
  /** By code, each with its first instance. */
  errors: (FaultInfo & { count: number; place: string })[];
  disagreements: { place: string; good: boolean; score: number; reason: string }[];
  judgeModel: string | null;
  usage: Usage;
}

export function calibrationOf(answers: Judged[]): Calibration {
  const scored = answers.flatMap(({ place, good, score }) =>
    score.status === "SCORED" ? [{ place, good, score: score.value, reason: score.reason }] : [],
  );
  const errors = new Map<FaultCode, Calibration["errors"][number]>();
  for (const { place, score } of answers) {
    if (score.status !== "ERRORED") continue;
    const alike = errors.get(score.error.code) ?? { ...score.error, place, count: 0 };
    errors.set(alike.code, { ...alike, count: alike.count + 1 });
  }
  const count = (status: Score["status"]) => answers.filter(({ score }) => score.status === status).length;
  const threshold = answers[0]?.score.threshold ?? 1;
  const best = bestThreshold(scored);
  return {
    total: answers.length,
    scored: scored.length,
    skipped: count("SKIPPED"),
    errored: count("ERRORED"),
    auc: areaUnderCurve(scored),
    ...agreementAt(threshold, scored),
    best: best === null ? null : agreementAt(best, scored),
    errors: [...errors.values()],
    disagreements: scored.filter(({ good, score }) => good !== score >= threshold),
    judgeModel: answers.find(({ score }) => score.judgeModel)?.score.judgeModel ?? null,
    usage: answers.reduce((sum, { score }) => addUsage(sum, score.usage), NO_USAGE),
  };
}

function agreementAt(threshold: number, scores: LabelledScore[]): Agreement {
  const pairs = scores.map(({ score, good }) => [score >= threshold, good] as const);
  const falsePasses = pairs.filter(([passed, good]) => passed && !good).length;
  const falseFails = pairs.filter(([passed, good]) => !passed && good).length;
  const accuracy = pairs.length > 0 ? (pairs.length - falsePasses - falseFails) / pairs.length : null;
  return { threshold, accuracy, kappa: cohensKappa(pairs), falsePasses, falseFails };
}
