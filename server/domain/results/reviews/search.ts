import { z } from "zod";
import { name, parse } from "../../../platform/core/input.ts";
import type { Prisma, Review } from "../../../platform/db/client.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { findSuite } from "../../catalog/suites/suites.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { grants } from "../../workspaces/scopes.ts";
import { findRun } from "../runs/runs.ts";

/** Narrows reviews to those of some runs. */
export interface RunSelection {
  runId?: string | null;
  suiteId?: string | null;
  targetId?: string | null;
}

const reviewFilterInput = z.object({
  metric: name.nullish(),
  agrees: z.boolean().nullish(),
  current: z.boolean().nullish(),
});

export type ReviewFilter = RunSelection & z.input<typeof reviewFilterInput>;

/** Those of case runs, newest first. */
export async function listReviews(caller: Caller, filter: ReviewFilter, page: Page): Promise<Review[]> {
  requireScope(caller, "review:read");
  const { metric, agrees, current } = parse(reviewFilterInput, filter);
  const where: Prisma.ReviewWhereInput = {
    workspaceId: caller.workspaceId,
    ...visibleReviews(caller),
    isCurrent: current ?? undefined,
    caseRunId: { not: null },
    caseRun: { run: await selectedRuns(caller, filter) },
    metric: metric ?? undefined,
    ...(typeof agrees === "boolean" && {
      OR: [true, false].map((passed) => ({ passed, judgePassed: agrees ? passed : !passed })),
    }),
  };
  return caller.db.review.findMany(paged(where, "newestFirst", page));
}

/** The reviews that still stand, by the id of their case run. There are none for a caller who may not read them. */
export async function standingReviews(
  caller: Caller,
  caseRuns: { id: string }[],
): Promise<Map<string | null, Review[]>> {
  const byCaseRun = new Map<string | null, Review[]>();
  if (!grants(caller.scopes, "review:read")) return byCaseRun;
  const where = { caseRunId: { in: caseRuns.map(({ id }) => id) }, isCurrent: true };
  for (const review of await caller.db.review.findMany({ where, orderBy: { id: "asc" } })) {
    byCaseRun.set(review.caseRunId, [...(byCaseRun.get(review.caseRunId) ?? []), review]);
  }
  return byCaseRun;
}

/** A reviewer sees only their own, since someone else's gives away the verdicts on what they have yet to label. */
export function visibleReviews({ role, authorId }: Caller): { authorId?: string } {
  return role === "REVIEWER" ? { authorId } : {};
}

/** An id that names nothing is refused, so that it cannot pass for a run without reviews. */
export async function selectedRuns(
  caller: Caller,
  { runId, suiteId, targetId }: RunSelection,
): Promise<Record<"id" | "suiteId" | "targetId", string | undefined>> {
  return {
    id: runId ? (await findRun(caller, runId)).id : undefined,
    suiteId: suiteId ? (await findSuite(caller, suiteId)).id : undefined,
    targetId: targetId ? (await findTarget(caller, targetId)).id : undefined,
  };
}
