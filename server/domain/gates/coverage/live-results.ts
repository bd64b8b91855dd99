import { MAX, NIL } from "uuid";
import { type CaseRun, Prisma, type TestCase } from "../../../platform/db/client.ts";
import { findOwner, type Owner } from "../../catalog/cases/owner.ts";
import { liveFingerprints } from "../../catalog/targets/fingerprint.ts";
import { WORST_TRIAL_FIRST } from "../../results/runs/worst-trial.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { expiryCutoff, gradesAsIn } from "./freshness.ts";

export const LIVE_STATES = ["PASSING", "FAILED", "ERRORED", "RUNNING", "STALE", "NEVER_RUN"] as const;

export type LiveState = (typeof LIVE_STATES)[number];

/** How a case, as it is now, does on the live version of its target. Runs of other versions play no part in it. */
export interface LiveResult {
  state: LiveState;
  /** The worst of its trials. */
  caseRun: CaseRun | null;
}

/** The live result of each of these cases, which must be the caller's. */
export async function liveResults(caller: Caller, cases: readonly TestCase[]): Promise<LiveResult[]> {
  requireScope(caller, "run:read");
  const rows = new Map<string, { state: LiveState; caseRunId: string | null }>();
  for (const ofOwner of new Map(cases.map((each) => [each.targetId ?? each.suiteId, each])).values()) {
    const found = await caller.db.$queryRaw<{ id: string; state: LiveState; caseRunId: string | null }[]>`
      select id, state, case_run_id as "caseRunId" from (${await liveStates(caller, await findOwner(caller, ofOwner))}) as live
      where id = any(${cases.map(({ id }) => id)}::uuid[])`;
    for (const row of found) rows.set(row.id, row);
  }
  const ids = [...rows.values()].flatMap(({ caseRunId }) => caseRunId ?? []);
  const caseRuns = new Map(
    (await caller.db.caseRun.findMany({ where: { id: { in: ids } } })).map((row) => [row.id, row]),
  );
  return cases.map(({ id }) => {
    const { state = "NEVER_RUN", caseRunId } = rows.get(id) ?? {};
    return { state, caseRun: caseRuns.get(caseRunId ?? "") ?? null };
  });
}

/**
 * A query for an owner's cases: the columns of `test_cases`, with state (a `LiveState`) and case_run_id. A result comes
 * from the newest of the owner's `liveRuns` that has one, or else from the evidence that coverage goes by.
 */
export async function liveStates(caller: Caller, owner: Owner): Promise<Prisma.Sql> {
  const { db, app, workspaceId } = caller;
  const targetId = owner.suite ? owner.suite.targetId : owner.id;
  const today = (await liveFingerprints(db, workspaceId, targetId ? [targetId] : [])).get(targetId ?? "") ?? "";
  const runIds = await liveRuns(caller, owner, today);
  // Of a cancelled run, only the failures count.
  const cancelled = await db.run.findMany({
    where: { workspaceId, suiteId: owner.id, status: "CANCELLED" },
    select: { id: true },
  });
  // A case's history is read from its newest end, and no further back than a result that counts could lie.
  const [first] = await db.$queryRaw<{ id: string }[]>`
    select id from case_runs where (run_id, id) > (${runIds[0] ?? MAX}::uuid, ${NIL}::uuid) order by run_id, id limit 1`;
  return Prisma.sql`
    select c.*, trial.id as case_run_id,
      case
        when trial.status in ('QUEUED', 'RUNNING') then 'RUNNING'
        when trial.status in ('FAILED', 'ERRORED') then trial.status::text
        when trial.status = 'PASSED' and trial.answered_at > ${expiryCutoff(app.now())}::timestamptz then 'PASSING'
        when (select true from case_runs where test_case_id = c.id and status in ('PASSED', 'FAILED', 'ERRORED')
          order by id desc limit 1) then 'STALE'
        else 'NEVER_RUN'
      end as state
    from test_cases c
    left join models judge on judge.id = c.judge_model_id
    left join evidence e on (e.test_case_id, e.target_fingerprint, e.case_fingerprint, e.judge_fingerprint)
      = (c.id, ${today}, c.fingerprint, coalesce(judge.fingerprint, ''))
    left join lateral (
      select id, run_id, trial from case_runs
      where test_case_id = c.id and id >= case when e.run_id is null then ${first?.id ?? MAX}::uuid else ${NIL}::uuid end
        and (run_id = e.run_id or run_id::text = any(${runIds}::text[]))
        and (status = 'FAILED' or run_id::text <> all(${cancelled.map(({ id }) => id)}::text[]))
        and (case_fingerprint, judge_fingerprint) = (c.fingerprint, coalesce(judge.fingerprint, ''))
      order by id desc limit 1
    ) as newest on true
    left join lateral (
      select * from (
        select id, status, coalesce(answered_at, finished_at) as answered_at from case_runs
        where test_case_id = c.id and id <= newest.id and run_id::text = newest.run_id::text
        order by id desc limit newest.trial
      ) as trial
      order by ${WORST_TRIAL_FIRST} limit 1
    ) as trial on true
    where c.${owner.column} = ${owner.id}::uuid`;
}

/**
 * The ids of the runs on today's target that evidence does not cover, oldest first. For a target's own cases those are
 * the ones under way. A suite's cases have no evidence of their own, so for them it is all that graded as it does now.
 */
async function liveRuns({ db }: Caller, { id, suite }: Owner, targetFingerprint: string): Promise<string[]> {
  if (!suite) {
    const where = { targetId: id, suiteId: null, targetFingerprint, status: "RUNNING" } as const;
    return (await db.run.findMany({ where, select: { id: true }, orderBy: { id: "asc" } })).map((run) => run.id);
  }
  const ways = await db.$queryRaw<{ plan: Prisma.JsonValue; ids: string[] }[]>`
    select (array_agg(plan))[1] as plan, array_agg(id::text) as ids from runs
    where suite_id = ${id}::uuid and target_fingerprint = ${targetFingerprint} and trigger <> 'RESCORE'
    group by plan ->> 'grading', plan ->> 'defaultJudge'`;
  const judgeModel = suite.judgeModelId ? await db.model.findUnique({ where: { id: suite.judgeModelId } }) : null;
  return ways.flatMap((way) => (gradesAsIn(way, { ...suite, judgeModel }) ? way.ids : [])).sort();
}
