import { z } from "zod";
import { scoreTitle } from "../../../engine/judging/choice.ts";
import { invalidField, Refusal } from "../../../platform/core/errors.ts";
import { id, name, optionalText, parse, withDefault } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { type CaseRun, type Review, referenced } from "../../../platform/db/client.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { type Caller, requireScope, transaction } from "../../workspaces/caller.ts";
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

type Subject = Pick<Review, "metric" | "label" | "step" | "turn">;
type JudgesVerdict = Pick<Review, "judgePassed" | "judgeModel">;

/** Adds a person's verdict beside Proofrun's own, which stays as it is. Nothing edits or removes a review. */
export async function createReview(caller: Caller, input: unknown): Promise<Review> {
  requireScope(caller, "review:write", "run:read");
  const review = parse(reviewInput, input);
  return transaction(caller, async (caller) => {
    const { db, app, workspaceId, authorId, author } = caller;
    const caseRun = await referenced("caseRunId", heldCaseRun(caller, review.caseRunId));
    if (caseRun.status === "QUEUED" || caseRun.status === "RUNNING") {
      throw new Refusal("CONFLICT", "This case run has not finished. Review it once it has.");
    }
    const judges = verdictOn(await readCaseRun(caller, caseRun, ["scores"]), review);
    const { caseRunId, metric, label, step, turn } = review;
    const earlier = { caseRunId, metric, label, step, turn, authorId };
    await db.review.updateMany({ where: earlier, data: { isCurrent: false } });
    return db.review.create({ data: { ...review, ...judges, workspaceId, authorId, author, createdAt: app.now() } });
  });
}

/** Keeps the case run from being deleted, or reviewed in another request, until this review is stored. */
async function heldCaseRun(caller: Caller, id: string): Promise<CaseRun> {
  await findCaseRun(caller, id);
  await caller.db.$executeRaw`select from case_runs where id = ${id}::uuid for no key update`;
  return findCaseRun(caller, id);
}

function verdictOn(caseRun: CaseRun & Parts<"scores">, { metric, label, step, turn }: Subject): JudgesVerdict {
  const { scores } = caseRun;
  if (metric === null) {
    const stray = (label && "label") ?? (step && "step") ?? (turn && "turn");
    if (stray) throw invalidField("metric", `Required with a ${stray}. Leave both out to review the case run.`);
    const decided = caseRun.status === "PASSED" || caseRun.status === "FAILED";
    // A case has one judge, whichever of its metrics asked.
    const judgeModel = scores.find((score) => score.judgeModel)?.judgeModel ?? null;
    return { judgePassed: decided ? caseRun.status === "PASSED" : null, judgeModel };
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
