import { z } from "zod";
import type { Sample } from "../../engine/judging/plugin.ts";
import { invalidField } from "../../platform/core/errors.ts";
import { id, name, parse } from "../../platform/core/input.ts";
import type { Prisma, Review } from "../../platform/db/client.ts";
import { selectedRuns } from "../results/reviews/search.ts";
import { type Caller, requireScope } from "../workspaces/caller.ts";
import { exhibitOf } from "./exhibits.ts";
import { queuedIn } from "./progress.ts";
import { getReviewQueue } from "./queues.ts";

const selectionInput = z.object({
  queueId: id.nullish(),
  runId: id.nullish(),
  suiteId: id.nullish(),
  targetId: id.nullish(),
  metric: name.nullish(),
});

/** An answer with what people made of it. */
export interface Labelled extends Pick<Review, "caseRunId" | "traceId" | "judgePassed"> {
  sample: Sample;
  /** Whether more people passed it than failed it. An answer on which they are split has not been shown to be good. */
  isGood: boolean;
  reviews: Review[];
}

/**
 * The answers that have reviews which still stand, in batches of one since each can be large. They are the reviews of the
 * whole answer, except that a person's review of the score of `metric` takes the place of theirs.
 */
export async function labelledAnswers(caller: Caller, selection: unknown): Promise<AsyncIterable<Labelled[]>> {
  requireScope(caller, "review:read", "run:read");
  const { queueId, metric, ...runs } = parse(selectionInput, selection);
  if (queueId && Object.values(runs).some(Boolean)) throw invalidField("queueId", "Name a queue or runs, not both.");
  const among: Prisma.ReviewWhereInput = queueId
    ? queuedIn(await getReviewQueue(caller, queueId))
    : { caseRunId: { not: null }, caseRun: { run: await selectedRuns(caller, runs) } };
  const of = [{ metric: null }, ...(metric ? [{ metric, step: null, turn: null }] : [])];
  const reviews = await caller.db.review.findMany({
    where: { workspaceId: caller.workspaceId, isCurrent: true, AND: [among, { OR: of }] },
    // Of one person's, the last in this order counts.
    orderBy: [{ metric: { sort: "asc", nulls: "first" } }, { id: "asc" }],
  });
  if (reviews.some(({ traceId }) => traceId)) requireScope(caller, "trace:read");
  return withSamples(caller, reviews);
}

async function* withSamples(caller: Caller, all: Review[]): AsyncGenerator<Labelled[]> {
  const byAnswer = new Map<string | null, Map<string, Review>>();
  for (const review of all) {
    const answerId = review.caseRunId ?? review.traceId;
    byAnswer.set(answerId, (byAnswer.get(answerId) ?? new Map()).set(review.authorId, review));
  }
  for (const byAuthor of byAnswer.values()) {
    const reviews = [...byAuthor.values()];
    const { caseRunId, traceId, judgePassed } = reviews.at(-1) as Review;
    const sample = await exhibitOf(caller, { caseRunId, traceId });
    const isGood = 2 * reviews.filter(({ passed }) => passed).length > reviews.length;
    if (sample) yield [{ caseRunId, traceId, judgePassed, sample, isGood, reviews }];
  }
}
