import { z } from "zod";
import { scoreTitle } from "../../engine/judging/choice.ts";
import type { Score } from "../../engine/judging/types.ts";
import { notFound } from "../../platform/core/errors.ts";
import { id, optionalText, parse } from "../../platform/core/input.ts";
import {
  found,
  type Prisma,
  type QueueItem,
  type Review,
  type ReviewQueue,
  referenced,
} from "../../platform/db/client.ts";
import { storeReview, verdictOnWhole } from "../results/reviews/reviews.ts";
import { readCaseRun } from "../results/runs/read.ts";
import { findCaseRun } from "../results/runs/runs.ts";
import { checksOf } from "../traces/monitors/checks.ts";
import { type Caller, requireScope, transaction } from "../workspaces/caller.ts";

const placeInput = z.object({ from: z.uuid().nullish(), after: z.uuid().nullish() });
const verdictInput = z.strictObject({ itemId: id, passed: z.boolean(), comment: optionalText });

/** A review that has just been given, with what was kept from its author until then. */
export interface RevealedReview extends Review {
  reasons: string[];
}

/** The first item that the caller has not labelled, from a place in the queue on and then from its start. */
export async function nextItem(caller: Caller, queue: ReviewQueue, place: unknown): Promise<QueueItem | null> {
  requireScope(caller, "review:write");
  const { from, after } = parse(placeInput, place);
  const labelled = { reviews: { some: { authorId: caller.authorId, metric: null, isCurrent: true } } };
  const open = { queueId: queue.id, NOT: [{ caseRun: labelled }, { trace: labelled }] };
  const first = (id: Prisma.UuidFilter) =>
    caller.db.queueItem.findFirst({ where: { ...open, id }, orderBy: { id: "asc" } });
  return (await first({ gte: from ?? undefined, gt: after ?? undefined })) ?? first({});
}

/** Being in a queue is what lets a result or a trace be reviewed by someone who could not otherwise read it. */
export async function reviewQueueItem(caller: Caller, input: unknown): Promise<RevealedReview> {
  requireScope(caller, "review:write");
  const { itemId, ...verdict } = parse(verdictInput, input);
  return transaction(caller, async (caller) => {
    const item = await referenced("itemId", heldItem(caller, itemId));
    const { status, scores } = await judgementOf(caller, item);
    const subject = {
      caseRunId: item.caseRunId,
      traceId: item.traceId,
      metric: null,
      label: null,
      step: null,
      turn: null,
    };
    const verdicts = { ...verdict, ...verdictOnWhole(status, scores) };
    const review = await storeReview(caller, subject, verdicts, { isInQueue: true });
    const reasons = scores.flatMap((score) =>
      score.status === "SCORED" ? `${scoreTitle(score)}: ${score.reason}` : [],
    );
    return { ...review, reasons };
  });
}

/** Keeps its result or trace from being deleted before the review is stored. */
async function heldItem({ db, workspaceId }: Caller, id: string): Promise<QueueItem> {
  const item = await found("queue item", id, () => db.queueItem.findFirst({ where: { id, queue: { workspaceId } } }));
  const held = item.traceId
    ? await db.$executeRaw`select from traces where id = ${item.traceId}::uuid for key share`
    : await db.$executeRaw`select from case_runs where id = ${item.caseRunId}::uuid for key share`;
  if (held === 0) throw notFound("queue item");
  return item;
}

/** A trace has the worst verdict of the monitors that checked it, and none if none did. */
async function judgementOf(
  caller: Caller,
  { caseRunId, traceId }: QueueItem,
): Promise<{ status?: string; scores: Score[] }> {
  if (!traceId) return readCaseRun(caller, await findCaseRun(caller, caseRunId ?? ""), ["scores"]);
  const [checks = []] = await checksOf(caller.db, [{ id: traceId }]);
  const status = ["FAILED", "ERRORED", "PASSED"].find((status) => checks.some((check) => check.status === status));
  return { status, scores: checks.flatMap(({ scores }) => scores) };
}
