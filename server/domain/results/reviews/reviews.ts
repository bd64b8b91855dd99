import { z } from "zod";
import { scoreTitle } from "../../../engine/judging/choice.ts";
import type { Score } from "../../../engine/judging/types.ts";
import { invalidField, Refusal } from "../../../platform/core/errors.ts";
import { id, name, optionalText, parse, withDefault } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { type CaseRun, found, type Review, referenced } from "../../../platform/db/client.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { authorship, type Caller, requireScope, transaction } from "../../workspaces/caller.ts";
import type { Parts } from "../runs/parts.ts";
import { readCaseRun } from "../runs/read.ts";
import { findCaseRun } from "../runs/runs.ts";

const reviewInput = z.strictObject({
  caseRunId: id,
  /** Null reviews the whole case run. */
  metric: withDefault(name.nullable(), null),
  label: withDefault(name.nullable(), null),
  step: withDefault(name.nullable(), null),
  turn: withDefault(z.int().min(1).max(LIMITS.turns).nullable(), null),
  passed: z.boolean(),
  comment: optionalText,
});

type Subject = Pick<Review, "caseRunId" | "traceId" | "metric" | "label" | "step" | "turn">;
type JudgesVerdict = Pick<Review, "judgePassed" | "judgeModel">;

/** Adds a person's verdict beside Proofrun's own, which stays as it is. Nothing edits a review. */
export async function createReview(caller: Caller, input: unknown): Promise<Review> {
  requireScope(caller, "review:write", "run:read");
  const { passed, comment, ...named } = parse(reviewInput, input);
  const subject = { ...named, traceId: null };
  return transaction(caller, async (caller) => {
    const caseRun = await referenced("caseRunId", heldCaseRun(caller, subject.caseRunId));
    if (caseRun.status === "QUEUED" || caseRun.status === "RUNNING") {
      throw new Refusal("CONFLICT", "This case run has not finished. Review it once it has.");
    }
    const judges = verdictOn(await readCaseRun(caller, caseRun, ["scores"]), subject);
    return storeReview(caller, subject, { passed, comment, ...judges });
  });
}

/** Takes the place of its author's earlier review of the same thing, which is kept. Call it in a transaction. */
export async function storeReview(
  caller: Caller,
  subject: Subject,
  verdicts: Pick<Review, "passed" | "comment"> & JudgesVerdict,
  { isInQueue = false } = {},
): Promise<Review> {
  const { db, app, workspaceId, authorId } = caller;
  await holdOwnReviews(caller);
  const { caseRunId, traceId } = subject;
  // Any earlier review has told its author Proofrun's verdict.
  const isBlind = isInQueue && (await db.review.count({ where: { caseRunId, traceId, authorId } })) === 0;
  await db.review.updateMany({ where: { ...subject, authorId }, data: { isCurrent: false } });
  return db.review.create({
    data: { ...subject, ...verdicts, isBlind, workspaceId, ...authorship(caller), createdAt: app.now() },
  });
}

/**
 * Takes back one of the caller's own reviews. If it replaced an earlier one, that counts again. A blind review stays on
 * record, or else a verdict given with Proofrun's in mind could take its place.
 */
export async function undoReview(caller: Caller, id: string): Promise<void> {
  requireScope(caller, "review:write");
  await transaction(caller, async (caller) => {
    const { db, workspaceId, authorId } = caller;
    await holdOwnReviews(caller);
    const review = await found("review", id, () =>
      db.review.findFirst({ where: { id, workspaceId, isUndone: false } }),
    );
    if (review.authorId !== authorId) throw new Refusal("FORBIDDEN", "Only its author can undo a review.");
    if (review.isBlind) await db.review.updateMany({ where: { id }, data: { isCurrent: false, isUndone: true } });
    else await db.review.deleteMany({ where: { id } });
    if (!review.isCurrent) return;
    const { caseRunId, traceId, metric, label, step, turn } = review;
    const where = { caseRunId, traceId, metric, label, step, turn, authorId, isUndone: false };
    const earlier = await db.review.findFirst({ where, orderBy: { id: "desc" } });
    if (earlier) await db.review.updateMany({ where: { id: earlier.id }, data: { isCurrent: true } });
  });
}

/** Makes one author's requests take turns, so that exactly one of their reviews of a thing is current. */
async function holdOwnReviews({ db, authorId }: Caller): Promise<void> {
  await db.$executeRaw`select pg_advisory_xact_lock(hashtextextended(${`reviews ${authorId}`}, 0))`;
}

/** Keeps the case run from being deleted, with its suite or target, before its review is stored. */
async function heldCaseRun(caller: Caller, id: string): Promise<CaseRun> {
  await findCaseRun(caller, id);
  await caller.db.$executeRaw`select from case_runs where id = ${id}::uuid for key share`;
  return findCaseRun(caller, id);
}

function verdictOn(caseRun: CaseRun & Parts<"scores">, { metric, label, step, turn }: Subject): JudgesVerdict {
  const { scores } = caseRun;
  if (metric === null) {
    const stray = (label && "label") ?? (step && "step") ?? (turn && "turn");
    if (stray) throw invalidField("metric", `Required with a ${stray}. Leave both out to review the case run.`);
    return verdictOnWhole(caseRun.status, scores);
  }
  const score = scores.find(
    (each) => each.metric === metric && each.label === label && each.step === step && (each.turn ?? null) === turn,
  );
  if (!score) {
    const wanted = scoreTitle({ metric, label, step, turn });
    const present = scores.map(scoreTitle).join(", ") || "none";
    throw invalidField("metric", `This case run has no score for ${wanted}. It has ${present}.`);
  }
  return { judgePassed: score.status === "SCORED" ? score.passed : null, judgeModel: score.judgeModel };
}

export function verdictOnWhole(status: string | undefined, scores: Score[]): JudgesVerdict {
  const decided = status === "PASSED" || status === "FAILED";
  // A case has one judge, whichever of its metrics asked.
  const judgeModel = scores.find((score) => score.judgeModel)?.judgeModel ?? null;
  return { judgePassed: decided ? status === "PASSED" : null, judgeModel };
}

/** Whether the person and Proofrun said the same. Null when Proofrun gave no verdict. */
export function agrees({ passed, judgePassed }: Review): boolean | null {
  return judgePassed === null ? null : passed === judgePassed;
}

/** The same page of each case run's reviews, newest first, by the case run's id. */
export async function reviewsOf(caller: Caller, caseRunIds: string[], page: Page): Promise<Map<string, Review[]>> {
  requireScope(caller, "review:read");
  const caseRuns = await caller.db.caseRun.findMany({
    where: { id: { in: caseRunIds } },
    select: { id: true, reviews: paged({ workspaceId: caller.workspaceId }, "newestFirst", page) },
  });
  return new Map(caseRuns.map(({ id, reviews }) => [id, reviews]));
}
