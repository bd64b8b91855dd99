import { type CaseRun, type CaseRunStatus, Prisma } from "../../../platform/db/client.ts";
import type { Owner } from "../../catalog/cases/owner.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { WORST_TRIAL_FIRST } from "./worst-trial.ts";

/** How an owner's enabled cases stand by their latest results. */
export interface TestCounts {
  passing: number;
  failing: number;
  running: number;
  neverRun: number;
}

/**
 * For the case `c`, the worst trial of its newest run.
 * It reads the case's history from its newest end, so its cost does not grow with that history.
 */
function latestTrial(among: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    select trial.id, trial.status
    from (select run_id from case_runs where test_case_id = c.id and ${among} order by id desc limit 1) as newest
    join runs on runs.id = newest.run_id,
    lateral (
      select id, run_id, status from case_runs where test_case_id = c.id and ${among} order by id desc limit runs.trials
    ) as trial
    where trial.run_id = newest.run_id
    order by ${WORST_TRIAL_FIRST}
    limit 1`;
}

/** The latest result of each of these cases, by case id. The cases must be the caller's. */
export async function latestResults(caller: Caller, caseIds: readonly string[]): Promise<Map<string, CaseRun>> {
  requireScope(caller, "run:read");
  const latest = await caller.db.$queryRaw<{ id: string }[]>`
    select latest.id from unnest(${caseIds}::uuid[]) as c (id), lateral (${latestTrial(Prisma.sql`true`)}) as latest`;
  const rows = await caller.db.caseRun.findMany({ where: { id: { in: latest.map(({ id }) => id) } } });
  return new Map(rows.map((row) => [row.testCaseId ?? "", row]));
}

/** A cancelled case run says nothing about its case, so the result before it is the one that counts. */
export async function testCounts(caller: Caller, owner: Owner): Promise<TestCounts> {
  requireScope(caller, "run:read");
  const groups = await caller.db.$queryRaw<{ status: CaseRunStatus | null; cases: number }[]>`
    select latest.status::text, count(*)::int as cases
    from test_cases c left join lateral (${latestTrial(Prisma.sql`status <> 'CANCELLED'`)}) as latest on true
    where c.${owner.column} = ${owner.id}::uuid and c.enabled
    group by latest.status`;
  const count = (...statuses: (CaseRunStatus | null)[]) =>
    groups.reduce((sum, { status, cases }) => (statuses.includes(status) ? sum + cases : sum), 0);
  return {
    passing: count("PASSED"),
    failing: count("FAILED", "ERRORED"),
    running: count("QUEUED", "RUNNING"),
    neverRun: count(null),
  };
}
