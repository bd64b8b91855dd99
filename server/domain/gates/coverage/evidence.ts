import { type Db, Prisma, type Run } from "../../../platform/db/client.ts";
import { WORST_TRIAL_FIRST } from "../../results/runs/worst-trial.ts";
import { expiryCutoff } from "./freshness.ts";

/** Where a case stands with today's version of its target. */
export type CaseStanding = "PASSING" | "FAILED" | "ERRORED" | "CHANGED" | "EXPIRED" | "NEVER_RUN";

/**
 * Makes a finished run the evidence for the target's own cases in it, unless a later run already is. A cancelled run
 * is evidence only of its failures. One that only scored again is of nothing, since its case runs belong to no case.
 */
export async function recordEvidence(db: Db, run: Run): Promise<void> {
  if (run.suiteId || !run.targetId) return;
  await db.$executeRaw`
    insert into evidence (test_case_id, target_fingerprint, case_fingerprint, judge_fingerprint, run_id, status,
      answered_at, origin_at)
    select test_case_id, ${run.targetFingerprint}, case_fingerprint, judge_fingerprint, run_id,
      (array_agg(status order by ${WORST_TRIAL_FIRST}))[1], min(coalesce(answered_at, finished_at)), ${run.originAt}::timestamptz
    from case_runs trial
    where run_id = ${run.id}::uuid and exists (select from test_cases where id = test_case_id for key share)
    group by test_case_id, case_fingerprint, judge_fingerprint, run_id
    having ${run.status !== "CANCELLED"}::boolean or bool_or(status = 'FAILED')
    order by test_case_id
    on conflict (test_case_id, target_fingerprint, case_fingerprint, judge_fingerprint) do update
    set (run_id, status, answered_at, origin_at) = (excluded.run_id, excluded.status, excluded.answered_at, excluded.origin_at)
    where (excluded.origin_at, excluded.run_id) > (evidence.origin_at, evidence.run_id)`;
}

/**
 * A query for the enabled cases of some targets, given with today's fingerprints. Its columns are target_id, id, name,
 * case_fingerprint, judge_fingerprint, standing (a `CaseStanding`) and run_id, the run that is the evidence.
 */
export function caseStandings(fingerprints: Map<string, string>, now: Date): Prisma.Sql {
  return Prisma.sql`
    select c.target_id, c.id, c.name, e.run_id,
      c.fingerprint as case_fingerprint, coalesce(judge.fingerprint, '') as judge_fingerprint,
      case
        when e.status <> 'PASSED' then e.status::text
        when e.answered_at > ${expiryCutoff(now)}::timestamptz then 'PASSING'
        when e.status = 'PASSED' then 'EXPIRED'
        when (select true from evidence where test_case_id = c.id limit 1) then 'CHANGED'
        else 'NEVER_RUN'
      end as standing
    from unnest(${[...fingerprints.keys()]}::uuid[], ${[...fingerprints.values()]}::text[]) as today (target_id, fingerprint)
    join test_cases c on c.target_id = today.target_id and c.enabled
    left join models judge on judge.id = c.judge_model_id
    left join evidence e on (e.test_case_id, e.target_fingerprint, e.case_fingerprint, e.judge_fingerprint)
      = (c.id, today.fingerprint, c.fingerprint, coalesce(judge.fingerprint, ''))`;
}
