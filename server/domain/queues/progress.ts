import type { Prisma, ReviewQueue } from "../../platform/db/client.ts";
import { type JudgeAgreement, measured } from "../results/reviews/agreement.ts";
import { visibleReviews } from "../results/reviews/search.ts";
import type { Authorship, Caller } from "../workspaces/caller.ts";

export interface ReviewerProgress extends Authorship {
  reviewed: number;
}

/** The reviews of a queue's items, wherever they were given. */
export function queuedIn(queue: ReviewQueue): Prisma.ReviewWhereInput {
  const queued = { queueItems: { some: { queueId: queue.id } } };
  return { OR: [{ caseRun: queued }, { trace: queued }] };
}

/** Each person's standing verdict on the whole of each item. */
function verdictsIn(queue: ReviewQueue): Prisma.ReviewWhereInput {
  return { workspaceId: queue.workspaceId, isCurrent: true, metric: null, ...queuedIn(queue) };
}

/** It shrinks when a trace or a result is deleted. */
export function sizeOf({ db }: Caller, queue: ReviewQueue): Promise<number> {
  return db.queueItem.count({ where: { queueId: queue.id } });
}

export function ownProgress({ db, authorId }: Caller, queue: ReviewQueue): Promise<number> {
  return db.review.count({ where: { ...verdictsIn(queue), authorId } });
}

/** Everyone who has labelled an item, furthest first, and then the reviewers who have not started. */
export async function progressOf({ db, workspaceId }: Caller, queue: ReviewQueue): Promise<ReviewerProgress[]> {
  const started = await db.review.groupBy({
    by: "authorId",
    where: verdictsIn(queue),
    _count: true,
    _max: { author: true },
  });
  const members = await db.member.findMany({ where: { workspaceId, removedAt: null }, orderBy: { id: "asc" } });
  const idle = members.filter(
    ({ id, role }) => role === "REVIEWER" && !started.some(({ authorId }) => authorId === id),
  );
  return [
    ...started.map(({ authorId, _count, _max }) => {
      const author = members.find(({ id }) => id === authorId)?.name ?? _max.author ?? "";
      return { authorId, author, reviewed: _count };
    }),
    ...idle.map(({ id, name }) => ({ authorId: id, author: name, reviewed: 0 })),
  ].sort((one, other) => other.reviewed - one.reviewed);
}

/** Counts only blind verdicts, even those changed since. Null until there is one on an item that Proofrun decided. */
export async function agreementIn(caller: Caller, queue: ReviewQueue): Promise<JudgeAgreement | null> {
  const blind = { workspaceId: queue.workspaceId, isBlind: true, ...queuedIn(queue) };
  const where = { ...blind, ...visibleReviews(caller), judgePassed: { not: null } };
  const groups = await caller.db.review.groupBy({ by: ["judgePassed", "passed"], where, _count: true });
  if (groups.length === 0) return null;
  const count = (judge: boolean, person: boolean) =>
    groups.find(({ judgePassed, passed }) => judgePassed === judge && passed === person)?._count ?? 0;
  return measured({
    metric: null,
    label: null,
    judgeModel: null,
    bothPassed: count(true, true),
    bothFailed: count(false, false),
    falsePasses: count(true, false),
    falseFailures: count(false, true),
  });
}
