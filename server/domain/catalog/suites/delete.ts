import type { Suite } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { enqueue } from "../../../platform/db/queue.ts";
import { audit } from "../../workspaces/audit.ts";
import { type Caller, requireScope, withExclusiveLock } from "../../workspaces/caller.ts";
import { findSuite, topicsOfSuite } from "./suites.ts";

/** What would go with a suite. */
export interface DeletionImpact {
  testCases: number;
  runs: number;
  unfinishedRuns: number;
  reviews: number;
}

/** Deletes a suite with its cases, its runs and their reviews. The calls of a run in flight are aborted. */
export async function deleteSuite(caller: Caller, id: string): Promise<void> {
  requireScope(caller, "eval_suite:write");
  await withExclusiveLock(caller, async (caller) => {
    const { db, workspaceId } = caller;
    const suite = await findSuite(caller, id);
    // In the order in which workers lock runs to record results. The cascade would take them in any order.
    const unfinished = await db.$queryRaw<{ id: string }[]>`
      select id from runs where suite_id = ${suite.id}::uuid and status = 'RUNNING' order by id for update`;
    const waiting = await db.candidate.findMany({
      where: { canaries: { some: { suiteId: suite.id, status: "RUNNING" } } },
    });
    for (const { targetId } of waiting) await enqueue(db, "decide_canaries", { workspaceId, targetId });
    await audit(caller, "suite.deleted", await db.suite.delete({ where: { id: suite.id } }));
    await enqueue(db, "sweep_blobs", { workspaceId });
    await announce(db, [...topicsOfSuite(suite), ...unfinished.map((run) => `run-ended:${run.id}` as const)]);
  });
}

/** The suites must be the caller's. */
export function deletionImpacts({ db }: Caller, suites: readonly Suite[]): Promise<DeletionImpact[]> {
  return db.$queryRaw`
    select
      (select count(*) from test_cases where suite_id = suite.id)::int as "testCases",
      (select count(*) from runs where suite_id = suite.id)::int as runs,
      (select count(*) from runs where suite_id = suite.id and status = 'RUNNING')::int as "unfinishedRuns",
      (select count(*) from reviews join case_runs on case_runs.id = case_run_id join runs on runs.id = run_id
       where suite_id = suite.id)::int as reviews
    from unnest(${suites.map(({ id }) => id)}::uuid[]) with ordinality as suite (id, place)
    order by place`;
}
