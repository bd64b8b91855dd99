import { z } from "zod";
import { name, parse } from "../../../platform/core/input.ts";
import type { Prisma, Review } from "../../../platform/db/client.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { findSuite } from "../../catalog/suites/suites.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { findRun } from "../runs/runs.ts";

/** Narrows reviews to those of some runs. */
export interface RunSelection {
  runId?: string | null;
  suiteId?: string | null;
  targetId?: string | null;
}

const reviewFilterInput = z.object({ metric: name.nullish(), agrees: z.boolean().nullish() });

export type ReviewFilter = RunSelection & z.input<typeof reviewFilterInput>;

/** Newest first. */
export async function listReviews(caller: Caller, filter: ReviewFilter, page: Page): Promise<Review[]> {
  requireScope(caller, "review:read");
  const { metric, agrees } = parse(reviewFilterInput, filter);
  const where: Prisma.ReviewWhereInput = {
    workspaceId: caller.workspaceId,
    caseRun: { run: await selectedRuns(caller, filter) },
    metric: metric ?? undefined,
    ...(typeof agrees === "boolean" && {
      OR: [true, false].map((passed) => ({ passed, judgePassed: agrees ? passed : !passed })),
    }),
  };
  return caller.db.review.findMany(paged(where, "newestFirst", page));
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
